/** The last snapshot that was downloaded, kept for the next visit and for use offline. */

import { type IDBPDatabase, openDB } from "idb";

export interface SnapshotFiles {
  version: string;
  catalogue: ArrayBuffer;
  model: ArrayBuffer;
}

const FORMAT = 1;
const STORE = "snapshot";
const KEY = "current";

/** All of this can be downloaded again, so storage that is full, blocked or of a newer format counts as empty. */
async function withStore<Result>(work: (database: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> {
  try {
    const database = await openDB("softfocus-snapshot", FORMAT, { upgrade: (fresh) => fresh.createObjectStore(STORE) });
    return await work(database).finally(() => database.close());
  } catch {
    return undefined;
  }
}

export function readKept(): Promise<SnapshotFiles | undefined> {
  return withStore((database) => database.get(STORE, KEY));
}

export async function keep(files: SnapshotFiles): Promise<void> {
  await withStore((database) => database.put(STORE, files, KEY));
}

export async function forgetKept(): Promise<void> {
  await withStore((database) => database.clear(STORE));
}
