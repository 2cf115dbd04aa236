import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { sameLabel } from "../../blur/labels";
import { profileOf } from "../../blur/profiles";
import { BATCH_ROWS } from "../../blur/publishing";
import { change, entries } from "../../library/store";
import { accept, type Plan, type Proposal, propose } from "../../publishing/publisher";
import { world } from "../../publishing/state";
import { useAction } from "../account/Form";
import { Dialog } from "../parts/Dialog";
import { Notice } from "../parts/Notice";
import { toast } from "../toast";
import { Comparison } from "./Comparison";
import { labelInWords } from "./policies";

type Shown = Proposal & { imports: boolean };

function warningsOf({ stored, standing, after }: Proposal): string[] {
  const [before, next] = [stored.profile, profileOf(after)];
  const continues = sameLabel(before?.policy ?? null, after.label) && standing !== "foreign";
  const added = (next?.ratings.length ?? 0) - (continues ? (before?.ratings.length ?? 0) : 0);
  return [
    standing === "foreign" &&
      "The server holds a profile that was published from somewhere else, such as the Python client. This replaces it.",
    before &&
      !continues &&
      "This replaces your whole profile. Someone who kept the old copy can compare the two, and learn more than either tells alone.",
    after.label?.name !== "none" &&
      added > 0 &&
      added < BATCH_ROWS &&
      "A small batch hides less: someone watching the server can tell that these few rows arrived together, and when.",
  ].filter((warning) => typeof warning === "string");
}

function releaseImports(): void {
  change(
    [...entries.peek()].flatMap(([key, { imported, own }]) =>
      imported && !own ? [[key, { imported: undefined }]] : [],
    ),
  );
}

function PreviewDialog({ shown, onClose }: { shown: Shown; onClose: () => void }): JSX.Element | null {
  const { busy, failure, run } = useAction();
  const profile = useMemo(() => profileOf(shown.after), [shown]);
  if (!world.value || !profile) return null;

  async function send(): Promise<void> {
    await accept(shown);
    if (shown.imports) releaseImports();
    onClose();
    toast("Published.");
  }

  return (
    <Dialog title="Before anything is sent" onClose={onClose}>
      <p class="muted">{labelInWords(profile.policy)}</p>
      <Comparison profile={profile} world={world.value} heading="What the server will see" />
      {warningsOf(shown).map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      <p class="hint">
        {profile.policy.name === "none"
          ? "From now on, each rating that you give, change or delete goes out at once."
          : "Later ratings are blurred the same way. They wait until they make ten rows, and go out together on a later visit."}{" "}
        You can withdraw at any time.
      </p>
      {failure}
      <div class="row">
        <button type="button" class="button primary" aria-disabled={busy} onClick={() => run(send)}>
          {busy ? "Publishing…" : "Agree and publish"}
        </button>
        <button type="button" class="button" onClick={onClose}>
          Not now
        </button>
      </div>
    </Dialog>
  );
}

/** `open` works a plan out and shows it; `element` is the dialog, or why there is none. */
export function usePreview(): {
  busy: boolean;
  open: (plan: Plan, imports: boolean) => void;
  element: JSX.Element | null;
} {
  const { busy, failure, run } = useAction();
  const [shown, setShown] = useState<Shown | null>(null);
  return {
    busy,
    open: (plan, imports) => void run(async () => setShown({ ...(await propose(plan)), imports })),
    element: shown ? <PreviewDialog shown={shown} onClose={() => setShown(null)} /> : failure,
  };
}
