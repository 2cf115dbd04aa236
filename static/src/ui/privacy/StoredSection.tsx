import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { publishNow, unwantedRows } from "../../blur/publishing";
import type { World } from "../../blur/world";
import { entries, ledger } from "../../library/store";
import { withdrawProfile } from "../../publishing/publisher";
import { backlog, publishingProblem, stored, storedStanding } from "../../publishing/state";
import { readStored, type Stored } from "../../publishing/stored";
import { useAction } from "../account/Form";
import { Dialog } from "../parts/Dialog";
import { Notice } from "../parts/Notice";
import { toast } from "../toast";
import { count } from "../words";
import { Comparison } from "./Comparison";
import { labelInWords } from "./policies";
import { offerRemoval } from "./removal";
import { usePreview } from "./usePreview";

const MOST_OFFERS = 5;
const SURPRISES = {
  foreign:
    "This profile was published from somewhere else, such as the Python client. This browser leaves it alone unless you replace it below.",
  removed: "Your profile was withdrawn from somewhere else. Nothing more is sent unless you choose again below.",
};

function Backlog(): JSX.Element {
  const preview = usePreview();
  const { ratings, imports } = backlog.value;
  const offer = (words: string, name: string, withImports: boolean): JSX.Element => (
    <div class="row spread pending">
      <p>{words}</p>
      <button
        type="button"
        class="button small"
        aria-disabled={preview.busy}
        onClick={() => preview.open((...now) => publishNow(...now, { imports: withImports }), withImports)}
      >
        {name}
      </button>
    </div>
  );
  return (
    <>
      {ratings > 0 &&
        offer(
          `${count(ratings, "rating waits", "ratings wait")} for a batch of ten rows and a later visit.`,
          "Publish now",
          false,
        )}
      {imports > 0 &&
        offer(
          `${count(imports, "imported rating waits", "imported ratings wait")} for you.`,
          "Publish the import",
          true,
        )}
      {preview.element}
    </>
  );
}

/** Films that are still on the server, though the member has since deleted their rating or marked them. */
function Leftovers({ world }: { world: World }): JSX.Element | null {
  const rows =
    ledger.value && ledger.value.label?.name !== "none" ? unwantedRows(ledger.value, entries.value, world) : [];
  if (!rows.length) return null;
  return (
    <>
      {rows.slice(0, MOST_OFFERS).map(({ filmId }) => (
        <div key={filmId} class="row spread pending">
          <p>
            <cite>{world.catalogue.byId.get(filmId)?.title}</cite> is still on the server.
          </p>
          <button type="button" class="button small" onClick={() => offerRemoval(filmId)}>
            Take it off…
          </button>
        </div>
      ))}
      {rows.length > MOST_OFFERS && <p class="hint">So are {count(rows.length - MOST_OFFERS, "more film")}.</p>}
    </>
  );
}

function Actions({ accountId, world }: { accountId: string; world: World }): JSX.Element {
  const { busy, failure, run } = useAction();
  const [fetched, setFetched] = useState<Stored | null>(null);
  const look = async (): Promise<void> => setFetched(await readStored(accountId));
  const withdraw = (): Promise<void> =>
    withdrawProfile().then(() => toast("Withdrawn. It leaves other members’ answers at the next rebuild."));
  return (
    <>
      <div class="row">
        <button type="button" class="button" aria-disabled={busy} onClick={() => run(look)}>
          See what the server holds
        </button>
        {stored.value?.profile && (
          <button type="button" class="button danger" aria-disabled={busy} onClick={() => run(withdraw)}>
            Withdraw my profile
          </button>
        )}
      </div>
      {failure}
      {fetched && (
        <Dialog title="Fetched from the server just now" onClose={() => setFetched(null)}>
          <p class="muted">
            {fetched.profile ? labelInWords(fetched.profile.policy) : "It holds no profile of yours."}
          </p>
          {fetched.profile && <Comparison profile={fetched.profile} world={world} heading="What the server holds" />}
        </Dialog>
      )}
    </>
  );
}

export function StoredSection({ accountId, world }: { accountId: string; world: World }): JSX.Element {
  const [profile, standing] = [stored.value?.profile, storedStanding.value];
  const surprise = standing === "foreign" || standing === "removed" ? SURPRISES[standing] : null;
  const nothing = ledger.value?.label ? "You share nothing." : "Nothing is sent until you have seen it and agreed.";
  return (
    <section class="card stack stored">
      <div class="stack tight" aria-live="polite">
        <h2>
          {profile ? `The server holds ${count(profile.ratings.length, "row")}` : null}
          {profile === null && "The server holds no profile of yours"}
          {profile === undefined && "Waiting for the server"}
        </h2>
        {profile !== undefined && <p class="muted">{profile ? labelInWords(profile.policy) : nothing}</p>}
      </div>
      {surprise && <Notice kind="warning">{surprise}</Notice>}
      {publishingProblem.value && <Notice kind="warning">{publishingProblem.value}</Notice>}
      {standing && !surprise && (
        <>
          <Backlog />
          <Leftovers world={world} />
        </>
      )}
      <Actions accountId={accountId} world={world} />
    </section>
  );
}
