/** An import's result in a few figures, for checking the reader outside the browser. */

import Papa from "papaparse";
import { type Known, Matcher } from "./matcher";
import { matchReading } from "./matchReading";
import { preview, proposeChoices, tally } from "./preview";
import { readExport } from "./read";
import { parseTitle } from "./titles";
import type { NamedBytes } from "./types";

export interface Summary {
  ratings: Record<string, number>;
  seen?: number[];
  watchlist?: number[];
  ambiguous: number;
  not_in_catalogue: number;
  skipped: number;
}

/** From the text of MovieLens's `movies.csv` and `links.csv`. Each film's id is its MovieLens id. */
export function movielensCatalogue(movies: string, links = ""): Known[] {
  const rows = (text: string): Record<string, string>[] =>
    Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
  const linked = new Map(rows(links).map((link) => [link.movieId, link]));
  return rows(movies).map(({ movieId, title: written = "" }) => {
    const { title, year = null, otherTitles } = parseTitle(written);
    const [imdbId, tmdbId] = ["imdbId", "tmdbId"].map((kind) => Number(linked.get(movieId)?.[kind]) || null);
    return {
      id: Number(movieId),
      title,
      year,
      otherTitles,
      imdbId,
      tmdbId,
      movielensId: Number(movieId),
      hidden: false,
    };
  });
}

/** With every proposal accepted, and nothing ambiguous settled. */
export function summarise(files: NamedBytes[], catalogue: Known[]): Summary {
  const reading = matchReading(readExport(files), new Matcher(catalogue));
  const { films, skipped } = preview(reading, proposeChoices(reading));
  const matched = films.filter(({ match }) => match.outcome === "matched");
  const ids = (chosen: typeof films): number[] =>
    chosen.map(({ key }) => Number(key)).sort((one, other) => one - other);
  const seen = ids(matched.filter(({ entry }) => entry.seen && !entry.rating));
  const watchlist = ids(matched.filter(({ entry }) => entry.watchlist));
  return {
    ratings: Object.fromEntries(matched.flatMap(({ key, entry }) => (entry.rating ? [[key, entry.rating]] : []))),
    ...(seen.length > 0 && { seen }),
    ...(watchlist.length > 0 && { watchlist }),
    ambiguous: tally(films, "ambiguous"),
    not_in_catalogue: tally(films, "missing"),
    skipped: skipped.length,
  };
}
