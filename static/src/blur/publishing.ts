/**
 * The rules of publishing, as pure functions from one ledger to the next.
 *
 * Each returns the same ledger where there is nothing to record. Save the new one first, and only then send
 * `profileOf(ledger)`: a batch that was sent but not recorded could be drawn again, differently.
 */

import type { Entries, FilmKey } from "../library/types";
import { extended, mirrored, sorted } from "./drawing";
import { kindOf, labelOf, type PolicyLabel, sameLabel } from "./labels";
import {
  currentEdition,
  type Edition,
  editionOf,
  type Ledger,
  liveRows,
  recording,
  retiring,
  type Row,
} from "./ledger";
import { type Holding, type Library, libraryOf } from "./library";
import { columnOf, type World } from "./world";

export const BATCH_ROWS = 10;

/** Replaces the whole profile. A label that was used before takes up its own rows again. */
export async function choosePolicy(
  ledger: Ledger,
  choice: PolicyLabel,
  entries: Entries,
  world: World,
  holding?: Holding,
): Promise<Ledger> {
  const label = labelOf(choice.name, choice.amount, choice.scope);
  if (label.name === "private") return withdraw(ledger);
  if (sameLabel(label, ledger.label)) return publishNow(ledger, entries, world, holding);
  const library = libraryOf(entries, world, holding);
  const editions = ledger.editions.map((each) => (each.label.name === label.name ? swept(each, library, world) : each));
  const next = { ...ledger, delivered: false, editions };
  const start = editionOf(next, label) ?? { label, version: 0, rows: [], withheld: [] };
  const edition = await extended(next, start, library, world, true);
  return recording(next, { ...edition, version: Math.max(edition.version, 1) });
}

/**
 * What may go out unasked: a batch of at least ten rows, or any change under `none`. Imports never do.
 * `fresh` holds the films rated during this visit.
 */
export async function publishDue(
  ledger: Ledger,
  entries: Entries,
  world: World,
  fresh?: ReadonlySet<FilmKey>,
): Promise<Ledger> {
  const edition = currentEdition(ledger);
  if (!edition || edition.label.name === "none") return publishNow(ledger, entries, world);
  const grown = await extended(ledger, edition, libraryOf(entries, world, { fresh }), world);
  return grown.rows.length - edition.rows.length >= BATCH_ROWS ? recording(ledger, grown) : ledger;
}

/** Decides all that waits, however little. A small batch hides less. */
export async function publishNow(ledger: Ledger, entries: Entries, world: World, holding?: Holding): Promise<Ledger> {
  const edition = currentEdition(ledger);
  if (!edition) return ledger;
  const grown = await extended(ledger, edition, libraryOf(entries, world, holding), world);
  return grown === edition ? ledger : recording(ledger, grown);
}

/** No profile belongs on the server any more. The key and every edition stay. */
export function withdraw(ledger: Ledger): Ledger {
  if (ledger.label?.name === "private") return ledger;
  return { ...ledger, revision: ledger.revision + 1, label: labelOf("private"), delivered: false };
}

/** How many ratings wait for a batch, and how many more came from files and wait for the member. */
export function countWaiting(ledger: Ledger, entries: Entries, world: World): { ratings: number; imports: number } {
  const edition = currentEdition(ledger);
  const [ratings, all] = [false, true].map((imports) => {
    if (!edition) return 0;
    const library = libraryOf(entries, world, { imports });
    if (edition.label.name !== "none") return sorted(ledger, edition, library, world).waiting.length;
    return liveRows(mirrored(edition, library, world)).filter((row) => row.since > edition.version).length;
  });
  return { ratings, imports: all - ratings };
}

/** The rows that would leave the server with this film: none, if it is not there. */
export function groupOf(ledger: Ledger, filmId: number, world: World): Row[] {
  const present = (id: number) => world.catalogue.byId.get(id)?.id ?? id;
  const live = liveRows(currentEdition(ledger));
  const groups = new Set(live.filter((row) => present(row.filmId) === present(filmId)).map((row) => row.group));
  return live.filter((row) => groups.has(row.group));
}

/** Takes the film's group off the server. None of its films is drawn again under this policy. */
export function removeGroup(ledger: Ledger, filmId: number, world: World): Ledger {
  const edition = currentEdition(ledger);
  const groups = new Set(groupOf(ledger, filmId, world).map((row) => row.group));
  return edition && groups.size ? recording(ledger, retiring(edition, groups)) : ledger;
}

/** The published rows whose rating has been deleted since, or whose film has been marked "never publish". */
export function unwantedRows(ledger: Ledger, entries: Entries, world: World): Row[] {
  const edition = currentEdition(ledger);
  return edition ? unwanted(edition, libraryOf(entries, world), world) : [];
}

/** Takes every unwanted row off the server, each with its group, as one new version. */
export function removeUnwanted(ledger: Ledger, entries: Entries, world: World): Ledger {
  const edition = currentEdition(ledger);
  if (!edition) return ledger;
  const left = swept(edition, libraryOf(entries, world), world);
  return left === edition ? ledger : recording(ledger, left);
}

function unwanted(edition: Edition, library: Library, world: World): Row[] {
  return liveRows(edition).filter((row) => {
    const column = columnOf(world, row.filmId);
    if (column === undefined) return false;
    const wasRated = row.real || kindOf(edition.label) === "substitution";
    return library.neverPublish.has(column) || (wasRated && !library.stars.has(column));
  });
}

/** An unwanted row is not sent again, and so neither is the rest of its group. */
function swept(edition: Edition, library: Library, world: World): Edition {
  const groups = new Set(unwanted(edition, library, world).map((row) => row.group));
  return groups.size ? retiring(edition, groups) : edition;
}
