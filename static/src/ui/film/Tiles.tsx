import type { JSX } from "preact";
import type { Listed } from "../../catalogue/listed";
import type { Engine } from "../engine";
import { useAnswer } from "../useAnswer";
import { Bars } from "./Bars";
import { CoverLink, Heading } from "./Heading";
import { MarkButton } from "./MarkButton";
import { StarRating } from "./StarRating";
import { useEntry } from "./useEntry";

function Tile({ item, distribution }: { item: Listed; distribution?: number[] }): JSX.Element {
  const { rating } = useEntry(item.key);
  return (
    <li class="tile" data-film={item.key}>
      <CoverLink item={item} />
      <Heading item={item} genres={2} />
      <MarkButton item={item} mark="watchlist" />
      <StarRating item={item} />
      {distribution && !rating && <Bars distribution={distribution} query="excellent" />}
    </li>
  );
}

/** A wall of covers to rate. */
export function Tiles({ items, odds }: { items: Listed[]; odds?: Map<string, number[]> }): JSX.Element {
  return (
    <ul class="tiles">
      {items.map((item) => (
        <Tile key={item.key} item={item} distribution={odds?.get(item.key)} />
      ))}
    </ul>
  );
}

/** The same, with the member's odds on each that they have not rated. `items` must keep its identity. */
export function ForecastTiles({ engine, items }: { engine: Engine; items: Listed[] }): JSX.Element {
  const odds = useAnswer(async () => {
    const forecasts = await engine.predict(items.flatMap(({ film }) => film ?? []));
    return new Map(forecasts.map(({ film, distribution }) => [`${film.id}`, distribution]));
  }, [engine, items, engine.rated.value]);
  return <Tiles items={items} odds={odds.value} />;
}
