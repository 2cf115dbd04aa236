/** What a file leaves open. */

import type { JSX } from "preact";
import { type Choices, isBare, SCALES, starsOf } from "../../transfer/preview";
import type { Row } from "../../transfer/types";
import { Pills } from "../parts/Pills";
import { count, starsInWords } from "../words";

interface Props {
  choices: Choices;
  onChange: (choices: Choices) => void;
}

export function ScaleQuestion({ scores, choices, onChange }: Props & { scores: number[] }): JSX.Element {
  const sorted = scores.toSorted((one, other) => one - other);
  const example = sorted.findLast((score) => score <= choices.outOf);
  return (
    <div class="stack tight">
      <Pills
        legend="What are these ratings out of?"
        options={Object.fromEntries(SCALES.map((top) => [top, String(top)]))}
        value={String(choices.outOf)}
        onChange={(top) => onChange({ ...choices, outOf: Number(top) })}
      />
      <p class="hint" role="status">
        The highest in the file is {sorted.at(-1)}.{" "}
        {example !== undefined && `On this scale, ${example} becomes ${starsInWords(starsOf(example, choices.outOf))}.`}
      </p>
    </div>
  );
}

export function UnratedQuestion({ rows, choices, onChange }: Props & { rows: Row[] }): JSX.Element | null {
  const unrated = rows.filter(isBare).length;
  if (!unrated) return null;
  return (
    <Pills
      legend={`${count(unrated, "row has", "rows have")} no rating`}
      options={{ skip: "Skip", seen: "Mark as seen", watchlist: "Add to watchlist" }}
      value={choices.unrated}
      onChange={(value) => onChange({ ...choices, unrated: value })}
    />
  );
}
