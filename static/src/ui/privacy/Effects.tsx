import type { JSX } from "preact";
import { kindOf, type PolicyLabel } from "../../blur/labels";
import { amountInWords, type Effect, nearestEffect, type Policies } from "./policies";

const inHundred = (share: number): number => Math.round(share * 100);

function Measure(props: { figure: string; name: string; term: string; children: string }): JSX.Element {
  return (
    <li class="stack tight">
      <p class="figure">{props.figure}</p>
      <p>
        <strong>{props.name}</strong> <span class="muted small">({props.term})</span>
      </p>
      <p class="hint">{props.children}</p>
    </li>
  );
}

function Measures({ effect, kind }: { effect: Effect; kind: string }): JSX.Element {
  const { observer_auc: spotted, linkage, value_kept: kept, value_kept_margin: margin } = effect;
  const falseRow = kind === "substitution" ? "swap" : "decoy";
  return (
    <ul class="measures">
      {spotted !== null && (
        <Measure figure={`${inHundred(spotted)} in 100`} name={`A ${falseRow} is spotted`} term="observer AUC">
          {`A trained program is shown a real rating and a ${falseRow}, and picks the ${falseRow} this often. A coin would manage 50. Lower is safer.`}
        </Measure>
      )}
      {linkage !== null && (
        <Measure figure={`${inHundred(linkage)} in 100`} name="A profile is found" term="linkage">
          Someone who knows eight of a member’s ratings picks out their profile this often. Lower is safer.
        </Measure>
      )}
      {kept !== null && (
        <Measure figure={`${Math.max(inHundred(kept), 0)}%`} name="Help to others" term="value kept">
          {`This much is left of the help that true ratings would give other members${margin ? `, give or take ${inHundred(margin)} points` : ""}.`}
        </Measure>
      )}
    </ul>
  );
}

/** What a policy hides, what it does not, and what was measured. */
export function Effects({ label, policies }: { label: PolicyLabel; policies: Policies }): JSX.Element | null {
  const policy = policies.results.find(({ name }) => name === label.name);
  if (!policy) return null;
  const effect = nearestEffect(policy, label.amount);
  const measuredAs = effect && { name: label.name, amount: effect.amount };
  const differs = measuredAs && (measuredAs.amount !== label.amount || label.scope !== undefined);
  return (
    <div class="stack">
      <dl class="columns verdicts">
        <div>
          <dt>It hides</dt>
          <dd>{policy.hides}</dd>
        </div>
        <div>
          <dt>It does not hide</dt>
          <dd>{policy.does_not_hide}</dd>
        </div>
      </dl>
      {effect && <Measures effect={effect} kind={kindOf(label)} />}
      <p class="hint">
        {differs && <strong>These figures are for the nearest setting measured: {amountInWords(measuredAs)}. </strong>}
        {policies.basis}
      </p>
    </div>
  );
}
