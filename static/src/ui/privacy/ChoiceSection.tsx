import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { account, signUpMode } from "../../account/session";
import { DEFAULT_POLICY, labelOf, type PolicyLabel, sameLabel } from "../../blur/labels";
import { choosePolicy } from "../../blur/publishing";
import { entries, ledger } from "../../library/store";
import { withdrawProfile } from "../../publishing/publisher";
import { published, storedStanding } from "../../publishing/state";
import { useAction } from "../account/Form";
import { useLoaded } from "../account/useLoaded";
import { toast } from "../toast";
import { count } from "../words";
import { Effects } from "./Effects";
import { fetchPolicies } from "./policies";
import { AmountChoice, PolicyChoice } from "./PolicyChoice";
import { usePreview } from "./usePreview";

function ForVisitors(): JSX.Element {
  const joining = signUpMode.value !== "closed";
  return (
    <div class="row">
      <a class="button primary" href={joining ? "#/sign-up" : "#/sign-in"}>
        {joining ? "Create an account" : "Sign in"}
      </a>
      <p class="hint">Without an account, no rating leaves this browser.</p>
    </div>
  );
}

function Decision({ label }: { label: PolicyLabel }): JSX.Element {
  const preview = usePreview();
  const withdrawal = useAction();
  const [withImports, setWithImports] = useState(!published.value);
  const imported = [...entries.value.values()].filter((entry) => entry.imported && entry.rating && !entry.own).length;
  const imports = withImports && imported > 0;
  const chosen = sameLabel(label, ledger.value?.label ?? null) && storedStanding.value === "current";
  const busy = preview.busy || withdrawal.busy;

  function decide(): void {
    if (chosen) return;
    if (label.name === "private") void withdrawal.run(() => withdrawProfile().then(() => toast("You share nothing.")));
    else preview.open((newest, current, world) => choosePolicy(newest, label, current, world, { imports }), imports);
  }

  const action = label.name === "private" ? "Share nothing" : "Preview what will be sent";
  return (
    <>
      {imported > 0 && !chosen && label.name !== "private" && (
        <label class="check">
          <input type="checkbox" checked={withImports} onChange={() => setWithImports(!withImports)} />
          Include my {count(imported, "imported rating")}
        </label>
      )}
      <div class="row">
        <button
          type="button"
          class={`button ${chosen ? "" : "primary"}`}
          aria-disabled={busy || chosen}
          onClick={decide}
        >
          {chosen ? "This is your choice" : busy ? "Working…" : action}
        </button>
      </div>
      {preview.element}
      {withdrawal.failure}
    </>
  );
}

export function ChoiceSection(): JSX.Element {
  const [draft, setDraft] = useState<PolicyLabel | null>(null);
  const label = draft ?? ledger.value?.label ?? labelOf(DEFAULT_POLICY);
  const { value: policies, pending } = useLoaded(fetchPolicies, []);
  return (
    <section class="section stack">
      <h2>Choose what to share</h2>
      <PolicyChoice label={label} onChange={setDraft} />
      <div class="card stack">
        <AmountChoice label={label} onChange={setDraft} />
        {policies ? <Effects label={label} policies={policies} /> : pending}
        {account.value ? <Decision label={label} /> : <ForVisitors />}
      </div>
    </section>
  );
}
