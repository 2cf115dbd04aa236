/** A member's entries, joined to the names of their films. */

import type { Catalogue } from "../catalogue/types";
import type { Entries, Entry } from "../library/types";
import type { FilmName } from "./types";

export interface NamedEntry {
  name: FilmName;
  siteId?: number;
  entry: Entry;
}

/** By title. */
export function namedEntries(entries: Entries, catalogue: Catalogue): NamedEntry[] {
  const named = [...entries].map(([key, entry]): NamedEntry => {
    const film = catalogue.byId.get(Number(key));
    if (!film) return { name: entry.own ?? { title: `Film ${key}` }, siteId: Number(key) || undefined, entry };
    const name = {
      title: film.title,
      year: film.year ?? undefined,
      imdbId: film.imdbId ?? undefined,
      tmdbId: film.tmdbId ?? undefined,
    };
    return { name, siteId: film.id, entry };
  });
  const collator = new Intl.Collator("en");
  return named.sort((one, other) => collator.compare(one.name.title, other.name.title));
}

/** Two entries for one film as one. `kept` wins a disagreement, but no note is lost. */
export function joinEntries(kept: Entry | undefined, other: Entry): Entry {
  const joined = { ...other, ...kept };
  if (kept?.note && other.note && !kept.note.includes(other.note)) {
    joined.note = other.note.includes(kept.note) ? other.note : `${kept.note}\n\n${other.note}`;
  }
  if (kept?.rating && !kept.imported) delete joined.imported;
  // A film that the member added was theirs alone, so its rating waits for their word as an import does.
  if (other.own && other.rating && !kept?.rating) joined.imported = true;
  if (!kept?.own) delete joined.own;
  return joined;
}
