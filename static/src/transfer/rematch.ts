/** Keeps a member's entries on the catalogue's films as the catalogue changes. */

import type { Catalogue } from "../catalogue/types";
import type { Entries, Entry, FilmKey } from "../library/types";
import { joinEntries } from "./entries";
import { Matcher } from "./matcher";

const matchers = new WeakMap<Catalogue, Matcher>();

/** The changes that move own films which the catalogue now has, and films that staff have merged. Often none. */
export function rematch(entries: Entries, catalogue: Catalogue): Map<FilmKey, Entry | null> {
  const matcher = matchers.get(catalogue) ?? new Matcher(catalogue.films);
  matchers.set(catalogue, matcher);
  const changes = new Map<FilmKey, Entry | null>();
  for (const [key, entry] of entries) {
    const match = entry.own && matcher.match(entry.own);
    const found = match?.outcome === "matched" ? match : undefined;
    const filmId = found?.filmId ?? catalogue.byId.get(Number(key))?.id;
    if (!filmId || String(filmId) === key) continue;
    const held = changes.get(String(filmId)) ?? entries.get(String(filmId));
    // Someone who keeps both, a year apart or with two ratings, may well mean two films.
    const twoRatings = held?.rating && entry.rating && held.rating !== entry.rating;
    if (found && held && (found.yearDiffers || twoRatings)) continue;
    changes.set(key, null).set(String(filmId), joinEntries(held, entry));
  }
  return changes;
}
