/** The library of whoever is using the page: a member's, or the visitor's. */

import { computed, signal } from "@preact/signals";
import { Library, type Undo } from "./library";
import type { Changes } from "./types";

export type { Preferences, Undo } from "./library";

export const VISITOR = "visitor";

/** Replaced by the session when somebody signs in or out. */
export const library = signal(new Library(VISITOR));

export const entries = computed(() => library.value.entries.value);
export const preferences = computed(() => library.value.preferences.value);
export const ledger = computed(() => library.value.ledger.value);

/** The undo puts back only the fields that changed, and does nothing once their owner has signed out. */
export function change(changes: Changes): Undo {
  return library.peek().change(changes);
}
