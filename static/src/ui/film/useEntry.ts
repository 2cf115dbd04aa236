import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { entries } from "../../library/store";
import type { Entry, FilmKey } from "../../library/types";

/** Renders again when this film's entry changes, and not for any other's. */
export function useEntry(key: FilmKey): Entry {
  return useMemo(() => computed(() => entries.value.get(key)), [key]).value ?? {};
}
