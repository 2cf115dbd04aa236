/** Finds the film that a row means. A wrong match is worse than none. */

import type { Film } from "../catalogue/types";
import { articleFirst, parseTitle, titleKey } from "./titles";
import type { FilmName, Match } from "./types";

export type Known = Pick<
  Film,
  "id" | "title" | "year" | "otherTitles" | "imdbId" | "tmdbId" | "movielensId" | "hidden"
>;

const IDS = ["imdbId", "tmdbId", "movielensId"] as const;
const MOST_SUGGESTIONS = 4;

function indexBy<Key>(films: Known[], keysOf: (film: Known) => (Key | null)[]): Map<Key | undefined, Known[]> {
  const index = new Map<Key | undefined, Known[]>();
  for (const film of films) {
    for (const key of keysOf(film)) {
      if (!key) continue;
      const listed = index.get(key);
      if (!listed) index.set(key, [film]);
      else if (listed.at(-1) !== film) listed.push(film);
    }
  }
  return index;
}

/** What the catalogue took for a second title may be part of the first: "I Am Curious (Yellow)". */
function titleKeys({ title, otherTitles }: Known): string[] {
  return (otherTitles.length ? [title, ...otherTitles, `${title} ${otherTitles[0]}`] : [title]).map(titleKey);
}

/** The title and each of its parts, without articles: sites disagree on subtitles. */
function looseKeys(title: string): string[] {
  const parts = title.split(/: | - | \(/);
  return (parts.length > 1 ? [title, ...parts] : parts).map((part) => titleKey(part.replace(/^(the|an?) /i, "")));
}

function idsDiffer(name: FilmName, film: Known, kinds: readonly (typeof IDS)[number][] = IDS): boolean {
  return kinds.some((kind) => name[kind] && film[kind] && name[kind] !== film[kind]);
}

function yearsApart(name: FilmName, film: Known): number {
  return name.year && film.year ? Math.abs(name.year - film.year) : NaN;
}

function spellings({ title, originalTitle }: FilmName): string[] {
  const titles = originalTitle ? [title, originalTitle] : [title];
  return [...new Set([...titles, ...titles.map((each) => articleFirst(each)), ...unbracketed(title)].map(titleKey))];
}

/** A bracket may hold a second title or tell two films apart, so it is dropped only where it is plainly the first. */
function unbracketed(written: string): string[] {
  if (!written.endsWith(")")) return [];
  const { title, year, otherTitles } = parseTitle(written);
  if (year) return [];
  const second = otherTitles.find((other) => titleKey(other) !== titleKey(title));
  return !second || /\(a\.?k\.?a\b|, \S+ \(/i.test(written) ? [title] : [`${title} ${second}`];
}

function outcome(found: Known[]): Match {
  const shown = found.filter((film) => !film.hidden);
  const ids = (shown.length ? shown : found).map((film) => film.id);
  return ids.length === 1 ? { outcome: "matched", filmId: ids[0] } : { outcome: "ambiguous", candidates: ids };
}

/** Each index is built when it is first needed. */
export class Matcher {
  private readonly byId: Partial<Record<"id" | (typeof IDS)[number], Map<number | undefined, Known[]>>> = {};
  private byTitle?: Map<string | undefined, Known[]>;
  private byLooseTitle?: Map<string | undefined, Known[]>;

  constructor(private readonly films: Known[]) {}

  match(name: FilmName, siteId?: number): Match {
    const same = this.having("id", siteId).filter(
      (film) => film.title === name.title && film.year === (name.year ?? null) && !idsDiffer(name, film),
    );
    return (same.length ? outcome(same) : this.matchIds(name)) ?? this.matchTitle(name);
  }

  /** TMDB renumbers films and catalogues lag behind, so an equal IMDb id outweighs an id that no other film has. */
  matchIds(name: FilmName): Match | undefined {
    const [imdb, tmdb, movielens] = IDS.map((kind) => this.having(kind, name[kind]));
    if (imdb.length) {
      const rivals = [tmdb, movielens].flatMap((films) => (films.includes(imdb[0]) ? [] : films));
      return outcome([...new Set([...imdb, ...(idsDiffer(name, imdb[0]) ? rivals : [])])]);
    }
    // A catalogue may only seem to be numbered as MovieLens is.
    const plausible = (film: Known): boolean =>
      !name.year || !film.year || titleKeys(film).some((key) => spellings(name).includes(key)) || sameWords(name, film);
    const found = [tmdb, movielens.filter(plausible)]
      .map((films) => films.filter((film) => !idsDiffer(name, film)))
      .find((films) => films.length);
    return found && outcome(found);
  }

  private matchTitle(name: FilmName): Match {
    const index = (this.byTitle ??= indexBy(this.films, titleKeys));
    const namesakes = spellings(name).map((key) => (index.get(key) ?? []).filter((film) => !idsDiffer(name, film)));
    for (const apart of name.year ? [0, 1] : [undefined]) {
      const fitting = namesakes.map((films) =>
        films.filter((film) => apart === undefined || yearsApart(name, film) === apart),
      );
      const found = fitting.filter((films) => films.length);
      if (!found.length) continue;
      // Where a row's two titles point to different films, only one that fits both is safe.
      const common = found[0].filter((film) => found.every((films) => films.includes(film)));
      const match = outcome(common.length ? common : [...new Set(found.flat())]);
      return apart && match.outcome === "matched" ? { ...match, yearDiffers: true } : match;
    }
    return { outcome: "missing", candidates: [] };
  }

  /** Films that the member may recognise under a longer or shorter title. They are never taken unasked. */
  suggest(name: FilmName): number[] {
    const index = (this.byLooseTitle ??= indexBy(this.films, (film) => looseKeys(film.title)));
    const near = looseKeys(name.title).flatMap((key) => index.get(key) ?? []);
    const fitting = near.filter((film) => !film.hidden && !(yearsApart(name, film) > 1) && !idsDiffer(name, film));
    return [...new Set(fitting)].slice(0, MOST_SUGGESTIONS).map((film) => film.id);
  }

  private having(kind: keyof Matcher["byId"], id: number | undefined): Known[] {
    return (id && (this.byId[kind] ??= indexBy(this.films, (film) => [film[kind]])).get(id)) || [];
  }
}

/** Whether a retitled film is still recognisable: about the same year, and a long word in common. */
function sameWords(name: FilmName, film: Known): boolean {
  const words = (title: string): string[] => title.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
  return yearsApart(name, film) <= 1 && words(name.title).some((word) => words(film.title).includes(word));
}
