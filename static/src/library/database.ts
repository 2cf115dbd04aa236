import { type DBSchema, type IDBPDatabase, openDB, type StoreNames } from "idb";

const FORMAT = 1;

/** Opens one of the site's IndexedDB databases, each of which is a few stores of values by key. */
export function openDatabase<Schema extends DBSchema>(
  name: string,
  stores: StoreNames<Schema>[],
): Promise<IDBPDatabase<Schema>> {
  const opening: Promise<IDBPDatabase<Schema>> = openDB<Schema>(name, FORMAT, {
    upgrade: (database) => stores.forEach((store) => database.createObjectStore(store)),
    // Another tab is signing out, and must not wait for this one.
    blocking: () => void opening.then((database) => database.close()),
  });
  return opening;
}

export function describeStorageFailure(error: unknown): string {
  return error instanceof Error && error.name === "VersionError"
    ? "This browser holds ratings from a newer version of the site. Reload the page to open them."
    : "This browser is not keeping your changes. Its storage may be full, cleared or switched off.";
}
