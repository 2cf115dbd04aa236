import type { JSX } from "preact";
import { LEVELS, type Query, QUERY_LEVELS } from "../../scoring/scale";
import { halves, starsInWords } from "../words";

interface Props {
  label: string;
  /** One for each level. */
  values: number[];
  format: (value: number) => string;
  /** The levels that answer this query stand out. */
  query?: Query;
}

export function Histogram({ label, values, format, query }: Props): JSX.Element {
  const highest = Math.max(...values);
  const asked: readonly number[] | undefined = query && QUERY_LEVELS[query];
  return (
    <ol class="histogram" aria-label={label} data-query={query}>
      {LEVELS.map((stars, level) => (
        <li key={stars} class={asked?.includes(level) === false ? undefined : "asked"}>
          <span class="visually-hidden">{starsInWords(stars)}: </span>
          <span class="histogram-value">{format(values[level])}</span>
          <span class="histogram-column" style={{ "--share": values[level] / highest }} />
          <span class="histogram-level" aria-hidden="true">
            {halves(stars)}
          </span>
        </li>
      ))}
    </ol>
  );
}
