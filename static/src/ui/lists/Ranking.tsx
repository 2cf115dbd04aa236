import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Film } from "../../catalogue/types";
import type { Query } from "../../scoring/scale";
import type { Forecast } from "../engine";
import { Card } from "../film/Card";
import { arrangeAround } from "./steady";

interface Props {
  forecasts: Forecast[];
  query: Query;
  /** Names the question that was asked. A new one gets a fresh list. */
  question: string;
  limit: number;
  /** Why a film no longer belongs in the list, if it does not. */
  stampOf: (film: Film) => string | undefined;
  lead?: boolean;
}

/**
 * A ranked list that changes as the member rates. Cards that were dealt with keep their places, and so does the one
 * under the pointer or the focus; the rest move around them. Places are keyed by position, so a card that stays
 * keeps its elements, and its focus.
 */
export function Ranking({ forecasts, query, question, limit, stampOf, lead }: Props): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const before = useRef({ question, shown: [] as Forecast[] });

  const { shown, anchor, top } = useMemo(() => {
    const places = before.current.question === question ? [...(list.current?.children ?? [])] : [];
    const inUse = [":hover", ":focus-within"].map((state) => places.find((place) => place.matches(state)));
    const held = [...before.current.shown.slice(0, places.length).entries()].filter(
      ([place, { film }]) => stampOf(film) || inUse.includes(places[place]),
    );
    const shown = arrangeAround(forecasts, new Map(held), ({ film }) => film.id).slice(0, limit);
    before.current = { question, shown };
    const anchor = inUse.find(Boolean);
    return { shown, anchor, top: anchor?.getBoundingClientRect().top ?? 0 };
  }, [forecasts]);

  // Cards above may have grown or shrunk, so the page scrolls by as much.
  useLayoutEffect(() => {
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  }, [shown]);

  return (
    <ol class="ranking" ref={list}>
      {shown.map((forecast, place) => (
        <li key={place}>
          <Card
            key={forecast.film.id}
            forecast={forecast}
            query={query}
            stamp={stampOf(forecast.film)}
            lead={lead && !place}
          />
        </li>
      ))}
    </ol>
  );
}
