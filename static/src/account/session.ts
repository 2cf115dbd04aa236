/** Who is using the page. The device's record decides, so a member stays signed in while offline. */

import { batch, computed, signal } from "@preact/signals";
import { ApiError, type CallOptions, getJson } from "../api/http";
import { Library } from "../library/library";
import { library, VISITOR } from "../library/store";
import { RemoteVault } from "../vault/remote";
import { Saver } from "../vault/saver";
import { keepSaving, saveNow, saver } from "../vault/sync";
import { type Device, readDevice, writeDevice } from "./device";
import { type Account, callAs, type Member } from "./member";

export type { Account } from "./member";
export type SignUpMode = "open" | "invitation" | "closed";

export interface AccountJson {
  id: string;
  name: string;
  is_staff: boolean;
  research_consent: boolean;
  has_vault: boolean;
}

/** How long the first screen waits for the server before it opens from the device alone. */
const PATIENCE_MS = 2_000;

const member = signal<Member | null>(null);
const onServer = signal<AccountJson | null>(null);
let tabs: BroadcastChannel | undefined;

export const account = computed(() => member.value?.account ?? null);
export const signUpMode = signal<SignUpMode>("open");
/** A session with no key on this device: staff from /admin/, or a member whose storage was cleared. They are visitors. */
export const keylessSession = computed(() => (member.value ? null : onServer.value));

export function accountOf(json: AccountJson): Account {
  return { id: json.id, name: json.name, isStaff: json.is_staff, researchConsent: json.research_consent };
}

export async function start(): Promise<void> {
  tabs = new BroadcastChannel("softfocus-session");
  tabs.onmessage = () => void followDevice().then(checkServer);
  await library.peek().open();
  await followDevice();
  keepSaving();
  addEventListener("online", checkServer);
  await Promise.race([checkServer(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

/** Asks the server whose session this is, which also renews the CSRF cookie. */
export async function readSession(): Promise<void> {
  const { leaving } = await readDevice();
  const answer = await getJson<{ account: AccountJson | null; sign_up: SignUpMode }>("session/");
  signUpMode.value = answer.sign_up;
  if (leaving && leaving === answer.account?.id) return endServerSession(leaving);
  onServer.value = answer.account;
  if (answer.account) await refreshAccount(answer.account);
}

/** `call`, as the signed-in member and nobody else. */
export async function memberCall(method: string, path: string, options?: CallOptions): Promise<Response> {
  const current = account.peek();
  if (!current) throw new ApiError(401, "Sign in first.");
  return callAs(current.id, method, path, options);
}

export async function setResearchConsent(on: boolean): Promise<void> {
  const response = await memberCall("PUT", "account/consent/", { json: { research_consent: on } });
  await refreshAccount((await response.json()) as AccountJson);
}

/** Opens a member's library in every tab. That of the member before them is erased, unless it has unsaved edits. */
export async function enter(newcomer: Member): Promise<void> {
  const before = library.peek();
  await before.checkpoint();
  await setDevice({ member: newcomer });
  if (![VISITOR, newcomer.account.id].includes(before.owner) && !before.unsaved.peek()) await before.erase();
  await saveNow();
}

/** Signs out of every tab and erases the member's library from the device, saved or not. */
export async function signOut(): Promise<void> {
  const [leaving, departed] = [account.peek()?.id, library.peek()];
  if (!leaving) return;
  onServer.value = null;
  // The cookie goes first, so that no page reloads itself as a visitor with the member's answers.
  const ended = await endServerSession(leaving).then(
    () => true,
    () => false,
  );
  await setDevice(ended ? {} : { leaving });
  await departed.erase();
}

async function endServerSession(accountId: string): Promise<void> {
  await callAs(accountId, "DELETE", "session/");
}

async function checkServer(): Promise<void> {
  // Offline, the device's record stands, and the save state tells the member.
  await readSession().catch(() => undefined);
  void saveNow();
}

async function refreshAccount(json: AccountJson): Promise<void> {
  const [current, fresh] = [member.peek(), accountOf(json)];
  if (current?.account.id !== fresh.id || JSON.stringify(current.account) === JSON.stringify(fresh)) return;
  await setDevice({ member: { ...current, account: fresh } });
}

async function setDevice(device: Device): Promise<void> {
  await writeDevice(device);
  await followDevice();
  tabs?.postMessage("changed");
}

let following = Promise.resolve();

/** Makes this tab agree with the device's record, one change at a time. */
function followDevice(): Promise<void> {
  return (following = following.then(async () => {
    const next = (await readDevice()).member ?? null;
    const [before, owner] = [library.peek(), next?.account.id ?? VISITOR];
    const opened = owner === before.owner ? before : await new Library(owner).open();
    batch(() => {
      member.value = next;
      if (opened === before) return;
      onServer.value = null;
      library.value = opened;
      saver.value = next && new Saver(opened, new RemoteVault(next));
    });
    if (opened !== before) await before.close();
  }));
}
