/** What saving an import does to a member's entries. */

import type { Entries, Entry, FilmKey } from "../library/types";
import { joinEntries } from "./entries";
import { ownKey } from "./keys";
import type { Found } from "./preview";
import type { FilmName } from "./types";

/** For a film that did not match, by its key: the candidate that the member chose, or null for none of them. */
export type Picks = ReadonlyMap<string, number | null>;

export interface Plan {
  changes: Map<FilmKey, Entry | null>;
  /** How many films already have another rating. */
  differing: number;
}

/** What the member settled when they imported the same rows before: the one candidate that already says the same. */
export function earlierPicks(films: Found[], entries: Entries): Picks {
  const picks = new Map<string, number>();
  const matched = new Set(films.map((film) => film.key));
  for (const { key, match, entry } of films) {
    if (match.outcome === "matched" || entries.has(key)) continue;
    const same = match.candidates.filter((id) => {
      const held = entries.get(String(id));
      const alike = entry.rating ? held?.rating === entry.rating : entry.seen ? held?.seen : held?.watchlist;
      return alike && !matched.has(String(id));
    });
    if (same.length === 1) picks.set(key, same[0]);
  }
  return picks;
}

/** Nothing is removed. With `replace`, the file's rating and date win over the member's. */
export function planImport(films: Found[], picks: Picks, entries: Entries, replace: boolean): Plan {
  const changes = new Map<FilmKey, Entry | null>();
  const ownFilms = new OwnFilms(entries);
  let differing = 0;
  for (const { key: foundKey, name, match, entry } of films) {
    const filmId = match.outcome === "matched" ? match.filmId : picks.get(foundKey);
    const earlierKey = match.outcome === "matched" ? undefined : ownFilms.find(name);
    const key = filmId ? String(filmId) : (earlierKey ?? foundKey);
    let held = changes.get(key) ?? entries.get(key);
    if (filmId && earlierKey) {
      held = joinEntries(held, entries.get(earlierKey) ?? {});
      changes.set(earlierKey, null);
    }
    if (held?.rating && entry.rating && held.rating !== entry.rating) differing++;
    const joined = withImported(held, entry, replace);
    if (!filmId) {
      // The name that the member knows stays, unless the file adds an IMDb id.
      joined.own = held?.own && (held.own.imdbId || !name.imdbId) ? held.own : compact(name);
      ownFilms.add(key, joined.own);
    }
    if (!sameEntry(joined, entries.get(key))) changes.set(key, joined);
  }
  return { changes, differing };
}

function withImported(held: Entry | undefined, entry: Entry, replace: boolean): Entry {
  const joined = joinEntries(held, entry);
  if (replace && entry.rating && entry.rating !== held?.rating) {
    joined.rating = entry.rating;
    if (entry.date) joined.date = entry.date;
  }
  if (joined.rating !== held?.rating) joined.imported = true;
  if (held?.rating && !held.seen) delete joined.seen;
  return joined;
}

/** Finds an own film under another key, as when Letterboxd gave no id for it and IMDb does. */
class OwnFilms {
  private readonly byName = new Map<string, [FilmKey, FilmName]>();

  constructor(entries: Entries) {
    for (const [key, { own }] of entries) if (own) this.add(key, own);
  }

  add(key: FilmKey, own: FilmName): void {
    this.byName.set(ownKey(own), [key, own]).set(titled(own), [key, own]);
  }

  find(name: FilmName): FilmKey | undefined {
    const [key, own] = this.byName.get(ownKey(name)) ?? this.byName.get(titled(name)) ?? [];
    const kind = own?.imdbId && name.imdbId ? "imdbId" : "tmdbId";
    return own?.[kind] && name[kind] && own[kind] !== name[kind] ? undefined : key;
  }
}

function titled({ title, year }: FilmName): string {
  return ownKey({ title, year });
}

function compact(name: FilmName): FilmName {
  return Object.fromEntries(Object.entries(name).filter(([, value]) => value !== undefined)) as FilmName;
}

function sameEntry(one: Entry, other: Entry = {}): boolean {
  return (Object.keys({ ...one, ...other }) as (keyof Entry)[]).every((field) => one[field] === other[field]);
}
