import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { kindOf, labelOf, POLICY_TERMS, type PolicyLabel, type PolicyName } from "../../blur/labels";
import { ledger } from "../../library/store";

interface Props {
  label: PolicyLabel;
  onChange: (label: PolicyLabel) => void;
}

const UP_FRONT: Partial<Record<PolicyName, [title: string, hint: string]>> = {
  camouflage: ["Camouflage", "Hold ratings back, and hide the rest among decoys. Recommended."],
  private: ["Share nothing", "Your own recommendations are just as good. Nobody else’s improve."],
  none: ["Share as is", "The most help to other members. Whoever runs the site can read every rating."],
};
const FURTHER = {
  decoy: "Send every rating, and add decoys",
  substitution: "Send every film, and swap some of the ratings",
};

function Option({ name, label, onChange }: Props & { name: PolicyName }): JSX.Element {
  const [title, hint] = UP_FRONT[name] ?? [POLICY_TERMS[name].title];

  function choose(): void {
    const inUse = ledger.peek()?.label;
    if (inUse?.name === name) onChange(inUse);
    else onChange(POLICY_TERMS[name].kind === kindOf(label) ? labelOf(name, label.amount, label.scope) : labelOf(name));
  }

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
      <details class="further" open={startsOpen || undefined}>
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
