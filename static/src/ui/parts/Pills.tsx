import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface Props<Value extends string> {
  legend: string;
  hideLegend?: boolean;
  /** The label of each value. */
  options: Record<Value, ComponentChildren>;
  value: Value;
  onChange: (value: Value) => void;
}

/** One choice out of a few, as radio buttons. */
export function Pills<Value extends string>(props: Props<Value>): JSX.Element {
  const name = useId();
  return (
    <fieldset>
      <legend class={props.hideLegend ? "visually-hidden" : undefined}>{props.legend}</legend>
      <div class="pills">
        {(Object.keys(props.options) as Value[]).map((value) => (
          <label key={value}>
            <input type="radio" name={name} checked={value === props.value} onChange={() => props.onChange(value)} />
            {props.options[value]}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
