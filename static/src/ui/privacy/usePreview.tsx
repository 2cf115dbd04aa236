import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { sameLabel } from "../../blur/labels";
import { type Profile, profileOf } from "../../blur/profiles";
import { BATCH_ROWS } from "../../blur/publishing";
import type { World } from "../../blur/world";
import { change, entries } from "../../library/store";
import { accept, type Plan, type Proposal, propose } from "../../publishing/actions";
import { world } from "../../publishing/state";
import { useAction } from "../account/Form";
import { Dialog } from "../parts/Dialog";
import { Notice } from "../parts/Notice";
import { toast } from "../toast";
import { count } from "../words";
import { Comparison } from "./Comparison";
import { linesOf } from "./lines";
import { labelInWords } from "./policies";
import { Tally } from "./Tally";

type Shown = Proposal & { imports: boolean };

/** The films that join the stored profile. Undefined where the profile is new, or replaces that one. */
function addedBy({ stored, standing }: Proposal, next: Profile): Set<number> | undefined {
  if (!stored.profile || standing === "foreign" || !sameLabel(stored.profile.policy, next.policy)) return undefined;
  const held = new Set(stored.profile.ratings.map(({ film }) => film));
  return new Set(next.ratings.map(({ film }) => film).filter((film) => !held.has(film)));
}

function warningsOf({ stored, standing, before }: Proposal, next: Profile, added?: Set<number>): string[] {
  // A copy can outlive a withdrawal, so every profile that was ever published counts.
  const hadAnother = before.editions.some(({ label, rows }) => rows.length && !sameLabel(label, next.policy));
  const batch = added?.size ?? next.ratings.length;
  return [
    standing === "foreign" &&
      "The server holds a profile that was published from somewhere else, such as the Python client. This replaces it.",
    !added &&
      (hadAnother || standing === "foreign") &&
      `${stored.profile ? "Your whole profile changes" : "You have published another profile before"}. Someone who kept the old copy can compare the two, and learn more than either tells alone.`,
    next.policy.name !== "none" &&
      batch > 0 &&
      batch < BATCH_ROWS &&
      "A small batch hides less: someone watching the server can tell that these few arrived together, and when.",
  ].filter((warning) => typeof warning === "string");
}

function outcomeOf(next: Profile, added?: Set<number>): string {
  const size = added?.size ?? next.ratings.length;
  if (!size) return added ? "No new rating is sent." : "No rating is sent yet, only the name of your policy.";
  const sent = `The server gets ${count(size, added ? "more rating" : "rating")}`;
  return next.policy.name === "none" ? `${sent}.` : `${sent}, with no mark on the false ones.`;
}

function releaseImports(): void {
  change(
    [...entries.peek()].flatMap(([key, { imported, own }]) =>
      imported && !own ? [[key, { imported: undefined }]] : [],
    ),
  );
}

function PreviewDialog(props: { shown: Shown; world: World; onClose: () => void }): JSX.Element {
  const { shown, world, onClose } = props;
  const { busy, failure, run } = useAction();
  const { profile, lines, added } = useMemo(() => {
    const profile = profileOf(shown.after)!;
    return { profile, lines: linesOf(profile, shown.after, entries.peek(), world), added: addedBy(shown, profile) };
  }, [shown, world]);

  async function send(): Promise<void> {
    await accept(shown);
    if (shown.imports) releaseImports();
    onClose();
    toast("Published.");
  }

  return (
    <Dialog title="Before anything is sent" onClose={onClose}>
      <div>
        <p>
          <strong>{outcomeOf(profile, added)}</strong>
        </p>
        <p class="hint">{labelInWords(profile.policy)}</p>
      </div>
      <Tally lines={lines} />
      {lines.length > 0 && <Comparison lines={lines} added={added} heading="What the server will see" />}
      {warningsOf(shown, profile, added).map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      <p class="hint">
        {profile.policy.name === "none"
          ? "From now on, each rating that you give, change or delete goes out at once."
          : "Later ratings are blurred the same way. They wait until they make ten, real and false, and go out together on a later visit."}{" "}
        Imports wait until you publish them. You can withdraw at any time.
      </p>
      {failure}
      <div class="row consent">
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

  async function prepare(plan: Plan, imports: boolean): Promise<void> {
    const proposal = await propose(plan);
    if (!profileOf(proposal.after)) throw new Error("Your profile was withdrawn on another device.");
    setShown({ ...proposal, imports });
  }

  const known = world.value;
  return {
    busy,
    open: (plan, imports) => void run(() => prepare(plan, imports)),
    element: shown && known ? <PreviewDialog shown={shown} world={known} onClose={() => setShown(null)} /> : failure,
  };
}
