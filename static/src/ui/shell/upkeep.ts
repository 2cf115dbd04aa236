/** What keeps a page right for as long as it stays open. */

import { computed, effect, signal } from "@preact/signals";
import { loadProblem, loadSnapshot } from "../../catalogue/load";
import { ledger, library } from "../../library/store";
import { saveState } from "../../vault/sync";
import { currentEngine } from "../engine";
import { dismissToast } from "../toast";

const RETRY_MILLISECONDS = { "not-built": 3_000, offline: 15_000 };
/** An installed app is rarely reloaded, so it looks for a newer snapshot when it is opened after this long. */
const STALE_MILLISECONDS = 6 * 3_600_000;

export const online = signal(navigator.onLine);

function followConnection(): void {
  addEventListener("offline", () => (online.value = false));
  addEventListener("online", () => {
    online.value = true;
    if (loadProblem.peek()) void loadSnapshot();
  });
}

function keepSnapshotFresh(): void {
  // Who is asking decides whether a members-only site answers.
  const asker = computed(() => `${library.value.owner} ${saveState.value === "expired"}`);
  asker.subscribe(() => void loadSnapshot());

  effect(() => {
    const kind = loadProblem.value?.kind;
    if (kind !== "not-built" && kind !== "offline") return undefined;
    const timer = setTimeout(loadSnapshot, RETRY_MILLISECONDS[kind]);
    return () => clearTimeout(timer);
  });

  let checkedAt = Date.now();
  document.addEventListener("visibilitychange", () => {
    if (document.hidden || Date.now() - checkedAt < STALE_MILLISECONDS) return;
    checkedAt = Date.now();
    void loadSnapshot();
  });
}

export function startUpkeep(): void {
  followConnection();
  keepSnapshotFresh();
  library.subscribe(dismissToast);
  // Reading the engine here also starts its workers with the snapshot, whichever page is open.
  const profile = computed(() => [currentEngine.value, library.value, ledger.value] as const);
  profile.subscribe(([engine]) => engine?.forgetNeighbours());
}
