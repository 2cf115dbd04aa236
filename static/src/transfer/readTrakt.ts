/** Reads Trakt's JSON: its ratings, and also its watched films and watchlist. */

import type { Collector } from "./collector";
import { readDate } from "./dates";
import { asObject, asText, type Json } from "./json";
import { titleKey } from "./titles";
import type { Place } from "./types";
import { isNothing, readImdbId, readNumberId, readScore, readYear } from "./values";

const OTHER_KINDS = ["episode", "season", "show", "person"];

export function isTrakt(items: unknown[]): boolean {
  return (
    !items.length || items.some((item) => ["movie", ...OTHER_KINDS].some((kind) => asObject(asObject(item)?.[kind])))
  );
}

export function readTrakt(file: string, items: unknown[], collector: Collector): void {
  collector.from("Trakt");
  items.forEach((item, index) => readItem({ file, line: index + 1 }, asObject(item) ?? {}, collector));
}

function readItem(place: Place, item: Json, collector: Collector): boolean {
  // The TMDB ids of shows collide with those of films, so nothing else of a show is looked at.
  const kind = titleKey(asText(item.type)) || (OTHER_KINDS.find((other) => item[other]) ?? "movie");
  if (kind !== "movie") {
    return collector.skip(place, asText(asObject(item.show ?? item[kind])?.title), `Not a film: ${kind.slice(0, 40)}`);
  }
  const film = asObject(item.movie);
  if (!film) return collector.skip(place, "", "It names no film");
  const [title, rating, ids] = [asText(film.title), asText(item.rating).slice(0, 40), asObject(film.ids) ?? {}];
  const score = readScore(rating)?.score;
  if (score === undefined && !isNothing(rating)) return collector.skip(place, title, `“${rating}” is not a rating`);
  const watched = asText(item.watched_at ?? item.last_watched_at);
  const wanted = !watched && item.listed_at && /watchlist/i.test(place.file);
  return collector.add({
    ...place,
    name: {
      title,
      year: readYear(asText(film.year)),
      imdbId: readImdbId(asText(ids.imdb)),
      tmdbId: readNumberId(asText(ids.tmdb)),
    },
    score: score || undefined,
    outOf: 10,
    logged: readDate(asText(item.rated_at)),
    entry: watched ? { seen: true, date: readDate(watched) } : wanted ? { watchlist: true } : {},
  });
}
