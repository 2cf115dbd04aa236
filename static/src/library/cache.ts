/** One owner's records in IndexedDB. Every write is a merge, so tabs cannot overwrite each other. */

import { type DBSchema, deleteDB, type IDBPDatabase } from "idb";
import { openDatabase } from "./database";
import { type Fields, mergeFields, type Records } from "./records";

interface Schema extends DBSchema {
  records: { key: string; value: Fields };
  /** How many edits were made on this device, and how many of those the vault holds. */
  counts: { key: "edits" | "saved"; value: number };
}

export interface Cached {
  records: Records;
  edits: number;
  saved: number;
}

export class Cache {
  private opening?: Promise<IDBPDatabase<Schema>>;

  constructor(private readonly name: string) {}

  private get database(): Promise<IDBPDatabase<Schema>> {
    return (this.opening ??= openDatabase<Schema>(this.name, ["records", "counts"]));
  }

  async read(): Promise<Cached> {
    const transaction = (await this.database).transaction(["records", "counts"]);
    const [records, counts] = [transaction.objectStore("records"), transaction.objectStore("counts")];
    const [keys, values, edits = 0, saved = 0] = await Promise.all([
      records.getAllKeys(),
      records.getAll(),
      counts.get("edits"),
      counts.get("saved"),
    ]);
    return { records: new Map(keys.map((key, position) => [key, values[position]])), edits, saved };
  }

  async merge(offered: Records, isEdit: boolean): Promise<void> {
    const transaction = (await this.database).transaction(["records", "counts"], "readwrite", { durability: "strict" });
    const [records, counts] = [transaction.objectStore("records"), transaction.objectStore("counts")];
    await Promise.all([
      ...[...offered].map(async ([key, fields]) => records.put(mergeFields(await records.get(key), fields), key)),
      isEdit && counts.get("edits").then((edits = 0) => counts.put(edits + 1, "edits")),
      transaction.done,
    ]);
  }

  async markSaved(edits: number): Promise<void> {
    await (await this.database).put("counts", edits, "saved");
  }

  /** Writes that have begun still finish. */
  async close(): Promise<void> {
    (await this.database).close();
  }

  erase(): Promise<void> {
    return deleteDB(this.name);
  }
}
