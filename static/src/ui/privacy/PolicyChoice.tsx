import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { kindOf, labelOf, POLICY_TERMS, type PolicyLabel, type PolicyName, type Scope } from "../../blur/labels";
import { LEVELS } from "../../scoring/scale";
import { Pills } from "../parts/Pills";
import { halves, starsInWords } from "../words";
import { amountInWords } from "./policies";

interface Props {
  label: PolicyLabel;
  onChange: (label: PolicyLabel) => void;
}

const UP_FRONT: Partial<Record<PolicyName, [title: string, hint: string]>> = {
  camouflage: ["Camouflage", "Hold most ratings back, and hide the rest among decoys. Recommended."],
  private: ["Share nothing", "Your own recommendations are just as good. Nobody else’s improve."],
  none: ["Share as is", "The most help to other members. Whoever runs the site can read every rating."],
};
const FURTHER = {
  decoy: "Send every rating, and add decoys",
  substitution: "Send every film, and swap some of the ratings",
};
const SCOPES = { all: "Any of my ratings", extreme: "Protect my strongest opinions", levels: "Only these ratings" };

function Option({ name, label, onChange }: Props & { name: PolicyName }): JSX.Element {
  const [title, hint] = UP_FRONT[name] ?? [POLICY_TERMS[name].title];
  const choose = (): void =>
    onChange(POLICY_TERMS[name].kind === kindOf(label) ? labelOf(name, label.amount, label.scope) : labelOf(name));
  return (
    <label class="choice">
      <input type="radio" name="policy" value={name} checked={label.name === name} onChange={choose} />
      {hint ? (
        <span>
          <strong>{title}</strong>
          <span class="hint">{hint}</span>
        </span>
      ) : (
        <span>
          {title} <span class="short-name">{name}</span>
        </span>
      )}
    </label>
  );
}

/** Three plain choices, and every other policy one step further. */
export function PolicyChoice(props: Props): JSX.Element {
  const [startsOpen] = useState(!(props.label.name in UP_FRONT));
  const names = Object.keys(POLICY_TERMS) as PolicyName[];
  return (
    <fieldset class="stack">
      <legend class="visually-hidden">Policy</legend>
      <div class="plain-choices">
        {(Object.keys(UP_FRONT) as PolicyName[]).map((name) => (
          <Option key={name} name={name} {...props} />
        ))}
      </div>
      <details open={startsOpen || undefined}>
        <summary>All policies</summary>
        <div class="columns">
          {Object.entries(FURTHER).map(([kind, heading]) => (
            <div key={kind} class="stack tight">
              <p class="hint">{heading}</p>
              {names
                .filter((name) => POLICY_TERMS[name].kind === kind)
                .map((name) => (
                  <Option key={name} name={name} {...props} />
                ))}
            </div>
          ))}
        </div>
      </details>
    </fieldset>
  );
}

function ScopeChoice({ label, onChange }: Props): JSX.Element {
  const { scope = "all" } = label;
  const setScope = (next: Scope): void => onChange(labelOf(label.name, label.amount, next));
  return (
    <>
      <Pills
        legend="Which ratings may be swapped"
        options={SCOPES}
        value={typeof scope === "string" ? scope : "levels"}
        onChange={(value) => setScope(value === "levels" ? [0.5, 5] : value)}
      />
      {typeof scope !== "string" && (
        <div class="row" role="group" aria-label="Ratings that may be swapped">
          {LEVELS.map((stars) => (
            <label key={stars} class="check">
              <input
                type="checkbox"
                aria-label={starsInWords(stars)}
                checked={scope.includes(stars)}
                disabled={scope.length === 1 && scope[0] === stars}
                onChange={() => setScope(scope.includes(stars) ? scope.filter((s) => s !== stars) : [...scope, stars])}
              />
              {halves(stars)}
            </label>
          ))}
        </div>
      )}
    </>
  );
}

export function AmountChoice({ label, onChange }: Props): JSX.Element | null {
  const id = useId();
  const terms = POLICY_TERMS[label.name];
  if (terms.kind === "plain") return null;
  const step = terms.kind === "decoy" ? 0.25 : 0.1;
  return (
    <>
      <div class="field amount">
        <div class="row spread">
          <label for={id}>Amount</label>
          <span aria-hidden="true">{amountInWords(label)}</span>
        </div>
        <input
          id={id}
          type="range"
          min={step}
          max={terms.most}
          step={step}
          value={label.amount}
          aria-valuetext={amountInWords(label)}
          onInput={(event) => onChange(labelOf(label.name, event.currentTarget.valueAsNumber, label.scope))}
        />
      </div>
      {terms.kind === "substitution" && <ScopeChoice label={label} onChange={onChange} />}
    </>
  );
}
