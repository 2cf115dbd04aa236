/** Keeps a member's entries on the catalogue's films as the catalogue changes. */

import type { Catalogue } from "../catalogue/types";
import type { Change, Entries, Entry } from "../library/types";
import { joinEntries } from "./entries";
import { Matcher } from "./matcher";

const matchers = new WeakMap<Catalogue, Matcher>();

/** The changes that move own films which the catalogue now has, and films that staff have merged. Often none. */
export function rematch(entries: Entries, catalogue: Catalogue): Change<Entry>[] {
  const matcher = matchers.get(catalogue) ?? new Matcher(catalogue.films);
  matchers.set(catalogue, matcher);
  const changes: Change<Entry>[] = [];
  const joined = new Map<number, Entry>();
  for (const [key, entry] of entries) {
    const match = entry.own && matcher.match(entry.own);
    const found = match?.outcome === "matched" ? match : undefined;
    const filmId = found?.filmId ?? catalogue.byId.get(Number(key))?.id;
    if (!filmId || String(filmId) === key) continue;
    const held = joined.get(filmId) ?? entries.get(String(filmId));
    // Someone who keeps both, a year apart or with two ratings, may well mean two films.
    const twoRatings = held?.rating && entry.rating && held.rating !== entry.rating;
    if (found && held && (found.yearDiffers || twoRatings)) continue;
    const moved = joinEntries(held, entry);
    joined.set(filmId, moved);
    changes.push([String(filmId), moved, key], [key, null]);
  }
  return changes;
}
