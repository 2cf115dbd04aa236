import { useRef } from "preact/hooks";
import type { Listed } from "../../catalogue/listed";

/**
 * `items` in the order in which they were first seen, with those that have since left, until `question` changes.
 * So a film does not move or vanish from under the pointer as its rating is changed or deleted.
 */
export function useKept<Item extends Listed>(items: Item[], question: unknown): Item[] {
  const kept = useRef({ question, items, shown: items });
  const before = kept.current;
  if (before.question !== question) kept.current = { question, items, shown: items };
  else if (before.items !== items) {
    const known = new Set(before.shown.map(({ key }) => key));
    kept.current = { question, items, shown: [...before.shown, ...items.filter(({ key }) => !known.has(key))] };
  }
  return kept.current.shown;
}
