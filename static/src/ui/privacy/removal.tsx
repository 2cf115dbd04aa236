/** The offer to take a film off the server, together with its group. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { groupOf, removeGroup, unwantedRows } from "../../blur/publishing";
import { entries, ledger } from "../../library/store";
import { carryOut } from "../../publishing/publisher";
import { storedStanding, world } from "../../publishing/state";
import { useAction } from "../account/Form";
import { Dialog } from "../parts/Dialog";
import { toast } from "../toast";
import { count } from "../words";

const offered = signal<number | null>(null);

function close(): void {
  offered.value = null;
}

/** Call after deleting a rating or marking a film "never publish". Under `none` the row leaves by itself. */
export function offerRemoval(filmId: number): void {
  const [current, known] = [ledger.peek(), world.peek()];
  if (!current || !known || current.label?.name === "none") return;
  if (storedStanding.peek() === "foreign" || storedStanding.peek() === "removed") return;
  const { byId } = known.catalogue;
  if (unwantedRows(current, entries.peek(), known).some((row) => byId.get(row.filmId) === byId.get(filmId))) {
    offered.value = filmId;
  }
}

export function RemovalOffer(): JSX.Element | null {
  return offered.value === null ? null : <Offer filmId={offered.value} />;
}

function Offer({ filmId }: { filmId: number }): JSX.Element | null {
  const { busy, failure, run } = useAction();
  if (!ledger.value || !world.value) return null;
  const others = Math.max(groupOf(ledger.value, filmId, world.value).length - 1, 0);

  async function remove(): Promise<void> {
    await carryOut(async (newest, _, known) => removeGroup(newest, filmId, known));
    if (storedStanding.peek() === "foreign") {
      throw new Error("The server now holds a profile from somewhere else. You can withdraw it on the privacy page.");
    }
    close();
    toast("Taken off the server.");
  }

  return (
    <Dialog title="Take it off the server too?" onClose={close}>
      <p>
        <cite>{world.value.catalogue.byId.get(filmId)?.title}</cite> is in your published profile.{" "}
        {others > 0 &&
          `A row that left alone would stand out, so it leaves with ${count(others, "other row")}. Your own ratings of those films stay as they are.`}
      </p>
      {failure}
      <div class="row">
        <button type="button" class="button primary" aria-disabled={busy} onClick={() => run(remove)}>
          Take its group off
        </button>
        <button type="button" class="button" onClick={close}>
          Leave it there
        </button>
      </div>
    </Dialog>
  );
}
