import type { JSX } from "preact";
import type { Listed } from "../../catalogue/listed";
import type { Engine } from "../engine";
import { useAnswer } from "../useAnswer";
import { Bars } from "./Bars";
import { CoverLink, Heading } from "./Heading";
import { MarkButton } from "./MarkButton";
import { StarRating } from "./StarRating";
import { useEntry } from "./useEntry";

type Odds = Map<string, number[]>;

function Tile({ item, odds }: { item: Listed; odds?: Odds }): JSX.Element {
  const { rating } = useEntry(item.key);
  return (
    <li class="tile" data-film={item.key}>
      <CoverLink item={item} />
      <Heading item={item} genres={2} />
      <MarkButton item={item} mark="watchlist" />
      <StarRating item={item} />
      {odds && item.film && !rating && <Bars distribution={odds.get(item.key)} query="excellent" />}
    </li>
  );
}

/** A wall of covers to rate. */
export function Tiles({ items, odds }: { items: Listed[]; odds?: Odds }): JSX.Element {
  return (
    <ul class="tiles">
      {items.map((item) => (
        <Tile key={item.key} item={item} odds={odds} />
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
  return <Tiles items={items} odds={odds.value ?? new Map()} />;
}
