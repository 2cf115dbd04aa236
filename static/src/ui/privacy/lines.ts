/** A member's true ratings beside a profile, film by film. Only their own device can say which rows are false. */

import { sorted } from "../../blur/drawing";
import { kindOf } from "../../blur/labels";
import { editionOf, type Ledger, type Row, rowsOf } from "../../blur/ledger";
import { libraryOf } from "../../blur/library";
import { type Profile, standing } from "../../blur/profiles";
import { columnOf, type World } from "../../blur/world";
import type { Entries } from "../../library/types";

/** The first six are in the profile, and the last three are not. `unknown` is a row that this ledger did not draw. */
export type Fate = "real" | "edited" | "deleted" | "swapped" | "decoy" | "unknown" | "held" | "waiting" | "never";

export interface Line {
  filmId: number;
  title: string;
  year?: number | null;
  rated?: number;
  sent?: number;
  fate: Fate;
}

/** By title. `ledger` says what each row was when it was drawn, which later edits do not change. */
export function linesOf(profile: Profile, ledger: Ledger | null, entries: Entries, world: World): Line[] {
  const library = libraryOf(entries, world, { imports: true });
  const { stars, neverPublish } = library;
  const edition = ledger && standing(ledger, profile) !== "foreign" ? editionOf(ledger, profile.policy) : undefined;
  const drawn = new Map((edition ? rowsOf(edition) : []).map((row) => [row.filmId, row]));
  const undecided = ledger && edition ? sorted(ledger, edition, library, world).waiting : [];
  const waiting = new Set(undecided.map(({ column }) => column));

  function fateOf(row: Row | undefined, rated: number | undefined, sent: number): Fate {
    if (row?.real === false) return kindOf(profile.policy) === "substitution" ? "swapped" : "decoy";
    if (rated === sent) return "real";
    return !row ? "unknown" : rated === undefined ? "deleted" : "edited";
  }

  const unsent = new Map(stars);
  const lines = profile.ratings.map(({ film: filmId, rating: sent }): Line => {
    const column = columnOf(world, filmId) ?? -1;
    const { title = `Film ${filmId}`, year } = world.catalogue.films[column] ?? {};
    const rated = stars.get(column);
    unsent.delete(column);
    return { filmId, title, year, rated, sent, fate: fateOf(drawn.get(filmId), rated, sent) };
  });
  for (const [column, rated] of unsent) {
    const { id, title, year } = world.catalogue.films[column];
    lines.push({
      filmId: id,
      title,
      year,
      rated,
      fate: neverPublish.has(column) ? "never" : waiting.has(column) ? "waiting" : "held",
    });
  }
  const { compare } = new Intl.Collator("en");
  return lines.sort((a, b) => compare(a.title, b.title));
}
