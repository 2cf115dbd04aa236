import { useMemo } from "preact/hooks";
import type { Shelved } from "../../catalogue/listed";
import { wordsOf } from "../../catalogue/terms";
import type { Film } from "../../catalogue/types";
import type { Engine } from "../engine";
import { type Answer, useAnswer } from "../useAnswer";
import { param } from "./params";

/** The catalogue's films that match the address's search, best first; null if there is no search. */
export function useSearch(engine: Engine): Answer<Film[] | null> {
  const text = param("q").trim();
  const answer = useAnswer(async (abandoned) => (text ? engine.searcher.find(text, abandoned) : null), [engine, text]);
  return text ? answer : { value: null, pending: false, retry: answer.retry };
}

/** For what the catalogue's index cannot know: films that the member added, and their notes. */
export function mentions({ film, title, entry }: Shelved, text: string): boolean {
  const own = wordsOf(`${film ? "" : title} ${entry.note ?? ""}`);
  const sought = own.length ? wordsOf(text) : [];
  return sought.length > 0 && sought.every((word) => own.some((written) => written.startsWith(word)));
}

/** Tells whether one of the member's films matches the address's search. */
export function useShelfSearch(engine: Engine): (item: Shelved) => boolean {
  const { value: found } = useSearch(engine);
  return useMemo(() => {
    const [films, text] = [new Set<Film | null>(found), param("q")];
    return (item) => !found || films.has(item.film) || mentions(item, text);
  }, [found]);
}
