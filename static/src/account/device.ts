/** What this device remembers of who is signed in, so that the site opens offline. */

import type { DBSchema, IDBPDatabase } from "idb";
import { openDatabase } from "../library/database";
import type { Member } from "./member";

export interface Device {
  member?: Member;
  /** An account that signed out while offline. Its session on the server is ended at the next chance. */
  leaving?: string;
}

interface Schema extends DBSchema {
  device: { key: "state"; value: Device };
}

/** Where storage is refused, a sign-in lasts as long as the page. The library reports the refusal. */
let inMemory: Device = {};

async function using<Result>(work: (database: IDBPDatabase<Schema>) => Promise<Result>): Promise<Result> {
  const database = await openDatabase<Schema>("softfocus-device", ["device"]);
  return work(database).finally(() => database.close());
}

export async function readDevice(): Promise<Device> {
  return (await using((database) => database.get("device", "state")).catch(() => inMemory)) ?? {};
}

export async function writeDevice(device: Device): Promise<void> {
  await using((database) => database.put("device", device, "state")).catch(() => (inMemory = device));
}
