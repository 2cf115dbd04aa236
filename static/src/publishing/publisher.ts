/**
 * Carries out the rules of publishing: read the server's profile, record the next ledger in the vault, and only then
 * send. Whatever step a crash interrupts, the next visit finds the server behind the ledger, and sends the same rows.
 */

import { computed, effect } from "@preact/signals";
import { account } from "../account/session";
import { ApiError } from "../api/http";
import { type Ledger, newLedger } from "../blur/ledger";
import { markDelivered, type Profile, profileOf, type Standing, standing } from "../blur/profiles";
import { publishDue, withdraw } from "../blur/publishing";
import type { World } from "../blur/world";
import { sameValue } from "../library/records";
import { entries, ledger, library } from "../library/store";
import type { Entries } from "../library/types";
import { commitLedger, saver } from "../vault/sync";
import { lastAnswer, publishingProblem, world } from "./state";
import { deleteStored, readStored, replaceStored, type Stored } from "./stored";
import { noteVisibility, ratedThisVisit } from "./visit";

export { published, waiting } from "./state";

export type Plan = (ledger: Ledger, entries: Entries, world: World) => Promise<Ledger>;

/** A plan that has been worked out, for the member to see before anything is sent. */
export interface Proposal {
  plan: Plan;
  stored: Stored;
  standing: Standing;
  after: Ledger;
}

const ATTEMPTS = 3;
const PAUSE_MS = 500;

let queue: Promise<unknown> = Promise.resolve();

/** One task at a time, each for the member who was signed in when it was asked for. */
function inTurn<Result>(work: (accountId: string, world: World) => Promise<Result>): Promise<Result> {
  const asker = account.peek()?.id;
  const turn = queue.then(() => {
    const known = world.peek();
    if (!asker || asker !== account.peek()?.id || !known) throw new Error("Sign in to publish.");
    return work(asker, known);
  });
  queue = turn.catch(() => undefined);
  return turn;
}

/** `commitLedger`, unless another member has signed in since the profile was read. */
function commit(accountId: string, update: (ledger: Ledger, entries: Entries) => Promise<Ledger>): Promise<Ledger> {
  if (accountId !== account.peek()?.id) throw new Error("Another member has signed in.");
  return commitLedger((newest, current) => update(newest ?? newLedger(), current));
}

async function deliver(stored: Stored, next: Ledger): Promise<void> {
  const answer = standing(next, stored.profile) === "current" ? stored : await replaceStored(stored, profileOf(next));
  if (markDelivered(next) !== next) {
    await commit(stored.accountId, async (newest) =>
      newest.revision === next.revision ? markDelivered(newest) : newest,
    );
  }
  lastAnswer.value = answer;
  publishingProblem.value = null;
}

function isOurs(current: Ledger, profile: Profile | null): boolean {
  return ["current", "behind"].includes(standing(current, profile));
}

/** Carries out a plan that needs no preview. A profile that this ledger did not publish is left as it is. */
export function carryOut(plan: Plan): Promise<void> {
  return inTurn(async (accountId, known) => {
    for (let attempt = 1; ; attempt++) {
      const stored = await readStored(accountId);
      let ours = false;
      const next =
        ledger.peek() &&
        (await commit(accountId, async (newest, current) => {
          ours = isOurs(newest, stored.profile);
          return ours ? plan(newest, current, known) : newest;
        }));
      if (!next || !ours) return void (lastAnswer.value = stored);
      try {
        return await deliver(stored, next);
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 412) || attempt === ATTEMPTS) throw error;
      }
    }
  });
}

/** Sends nothing. A first ledger is recorded, since a preview is true only under the key that will be kept. */
export function propose(plan: Plan): Promise<Proposal> {
  return inTurn(async (accountId, known) => {
    const stored = await readStored(accountId);
    const before = await commit(accountId, async (newest) => newest);
    const after = await plan(before, entries.peek(), known);
    return { plan, stored, standing: standing(before, stored.profile), after };
  });
}

/** Sends what the member saw, in place of the profile that they were told of, or nothing. */
export function accept({ plan, stored, after }: Proposal): Promise<void> {
  const outdated = new Error("Something has changed since this preview, so nothing was sent. Please look again.");
  return inTurn(async (accountId, known) => {
    if (accountId !== stored.accountId || (await readStored(accountId)).tag !== stored.tag) throw outdated;
    const next = await commit(accountId, async (newest, current) => {
      const planned = await plan(newest, current, known);
      if (!sameValue(profileOf(planned), profileOf(after))) throw outdated;
      return planned;
    });
    await deliver(stored, next);
  });
}

/** The profile goes first, so that withdrawing works even when the vault does not. */
export function withdrawProfile(): Promise<void> {
  return inTurn(async (accountId) => {
    const answer = await deleteStored(accountId);
    await commit(accountId, async (newest) => withdraw(newest)).finally(() => (lastAnswer.value = answer));
  });
}

const ready = computed(() => (saver.value?.loaded.value && world.value ? account.value?.id : undefined));

function catchUp(): void {
  if (!ready.peek()) return;
  carryOut((newest, current, known) =>
    publishDue(newest, current, known, ratedThisVisit(library.peek().records)),
  ).catch((error: Error) => (publishingProblem.value = error.message));
}

/** Publishes what is due at the start of each visit, and under `none` after each change. */
export function startPublishing(): void {
  effect(() => {
    if (ready.value) catchUp();
  });
  const mirrored = computed(() => (ledger.value?.label?.name === "none" ? entries.value : null));
  effect(() => {
    if (!mirrored.value) return undefined;
    const timer = setTimeout(catchUp, PAUSE_MS);
    return () => clearTimeout(timer);
  });
  addEventListener("online", catchUp);
  document.addEventListener("visibilitychange", () => {
    if (noteVisibility(!document.hidden)) catchUp();
  });
}
