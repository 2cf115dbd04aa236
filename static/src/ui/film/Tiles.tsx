import type { JSX } from "preact";
import type { Listed } from "../../catalogue/listed";
import { probability } from "../../scoring/scale";
import type { Engine } from "../engine";
import { useAnswer } from "../useAnswer";
import { percent } from "../words";
import { Track } from "./Bars";
import { CoverLink, Heading } from "./Heading";
import { MarkButton } from "./MarkButton";
import { StarRating } from "./StarRating";
import { useEntry } from "./useEntry";

function Tile({ item, chance }: { item: Listed; chance?: number }): JSX.Element {
  const { rating } = useEntry(item.key);
  return (
    <li class="tile" data-film={item.key}>
      <CoverLink item={item} />
      <Heading item={item} genres={2} />
      <StarRating item={item} />
      {chance !== undefined && (
        <p class={`tile-chance ${rating ? "rated" : ""}`} data-query="excellent">
          <Track share={chance} />
          {percent(chance)} excellent
        </p>
      )}
      <MarkButton item={item} mark="watchlist" />
    </li>
  );
}

/** A wall of covers to rate. */
export function Tiles({ items, chances }: { items: Listed[]; chances?: Map<string, number> }): JSX.Element {
  return (
    <ul class="tiles">
      {items.map((item) => (
        <Tile key={item.key} item={item} chance={chances?.get(item.key)} />
      ))}
    </ul>
  );
}

/** The same, each with the chance that the member finds it excellent. `items` must keep its identity. */
export function ForecastTiles({ engine, items }: { engine: Engine; items: Listed[] }): JSX.Element {
  const chances = useAnswer(async () => {
    const forecasts = await engine.predict(items.flatMap(({ film }) => film ?? []));
    return new Map(forecasts.map(({ film, distribution }) => [`${film.id}`, probability(distribution, "excellent")]));
  }, [engine, items, engine.rated.value]);
  return <Tiles items={items} chances={chances.value} />;
}
