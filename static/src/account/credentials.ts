/** Signing up and in, and changing what opens an account. No password or recovery key leaves this module. */

import { call } from "../api/http";
import { library, VISITOR } from "../library/store";
import { adoptVisitorFilms } from "../library/visitor";
import { fromBase64, toBase64 } from "../vault/base64";
import { type Bytes, deriveKeys, importKey, randomBytes, seal, unseal } from "../vault/crypto";
import { saveNow } from "../vault/sync";
import { callAs } from "./member";
import { newRecoveryKey, readRecoveryKey } from "./recoveryKey";
import { type AccountJson, accountOf, enter, readSession, signOut } from "./session";

type LockKind = "password" | "recovery";

interface Unlocked {
  account: AccountJson;
  salt: Bytes;
  dataKey: Bytes;
  /** Shows the server, once more, that the member knows the password or the recovery key. */
  proof: { kind: LockKind; secret: string };
}

async function post<Answer>(path: string, json: unknown): Promise<Answer> {
  return (await call("POST", path, { json })).json() as Promise<Answer>;
}

/** What the server keeps for one password or recovery key. */
async function makeLock(phrase: string, salt: Bytes, dataKey: Bytes): Promise<{ secret: string; wrapped_key: string }> {
  const { secret, wrappingKey } = await deriveKeys(phrase, salt);
  return { secret: toBase64(secret), wrapped_key: toBase64(await seal(wrappingKey, dataKey)) };
}

async function unlock(name: string, kind: LockKind, phrase: string): Promise<Unlocked> {
  await readSession();
  const salt = fromBase64((await post<{ salt: string }>("account/salt/", { name })).salt);
  const { secret, wrappingKey } = await deriveKeys(phrase, salt);
  const proof = { kind, secret: toBase64(secret) };
  const answer = await post<{ account: AccountJson; wrapped_key: string }>("session/", { name, ...proof });
  const dataKey = await unseal(wrappingKey, fromBase64(answer.wrapped_key)).catch(() => {
    const other = kind === "password" ? "recovery key" : "password";
    throw new Error(`The server’s copy of your key is damaged. Use your ${other} instead.`);
  });
  return { account: answer.account, salt, dataKey, proof };
}

async function replaceLock({ account, salt, dataKey, proof }: Unlocked, kind: LockKind, phrase: string): Promise<void> {
  const lock = await makeLock(phrase, salt, dataKey);
  await callAs(account.id, "PUT", "account/lock/", { json: { proof, kind, lock } });
}

async function admit({ account, dataKey }: Pick<Unlocked, "account" | "dataKey">): Promise<void> {
  await enter({ account: accountOf(account), key: await importKey(dataKey) });
}

/** Keeps the visitor's ratings, and gives the recovery key, which exists nowhere else. */
export async function signUp(name: string, password: string, invitation = ""): Promise<string> {
  const [salt, dataKey, recoveryKey] = [randomBytes(16), randomBytes(32), newRecoveryKey()];
  const [passwordLock, recoveryLock] = await Promise.all([
    makeLock(password, salt, dataKey),
    makeLock(readRecoveryKey(recoveryKey), salt, dataKey),
    readSession(),
  ]);
  const locks = { password_lock: passwordLock, recovery_lock: recoveryLock };
  const account = await post<AccountJson>("account/", { name, invitation, salt: toBase64(salt), ...locks });
  const before = library.peek();
  await admit({ account, dataKey });
  await adoptVisitorFilms(library.peek(), before.owner === VISITOR ? before.records : undefined);
  await saveNow();
  return recoveryKey;
}

export async function signIn(name: string, password: string): Promise<void> {
  await admit(await unlock(name, "password", password));
}

export async function recover(name: string, recoveryKey: string, newPassword: string): Promise<void> {
  const unlocked = await unlock(name, "recovery", readRecoveryKey(recoveryKey));
  await replaceLock(unlocked, "password", newPassword);
  await admit(unlocked);
}

export async function changePassword(name: string, password: string, newPassword: string): Promise<void> {
  await replaceLock(await unlock(name, "password", password), "password", newPassword);
}

/** The old recovery key stops working. */
export async function replaceRecoveryKey(name: string, password: string): Promise<string> {
  const recoveryKey = newRecoveryKey();
  await replaceLock(await unlock(name, "password", password), "recovery", readRecoveryKey(recoveryKey));
  return recoveryKey;
}

export async function deleteAccount(name: string, password: string): Promise<void> {
  const { account, proof } = await unlock(name, "password", password);
  await callAs(account.id, "POST", "account/deletion/", { json: proof });
  await signOut();
}
