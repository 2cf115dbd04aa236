import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Ledger, newLedger } from "../../../static/src/blur/ledger";
import type { Entries, Entry } from "../../../static/src/library/types";
import { writeBackup } from "../../../static/src/transfer/backup";
import { restoredLedger, usableLedger } from "../../../static/src/transfer/backupLedger";
import { writeCsv } from "../../../static/src/transfer/csv";
import { ownKey } from "../../../static/src/transfer/keys";
import { catalogue, catalogueOf, file, FILMS, imported, previewed, withoutIds } from "./support";

const mark = fc.constant(true as const);
const rating = fc.integer({ min: 1, max: 10 }).map((halves) => halves / 2);
const date = fc.integer({ min: 1, max: 20_000 }).map((day) => new Date(day * 864e5).toISOString().slice(0, 10));
const titles = fc.constantFrom(
  "=1+1",
  "+1",
  "-30-",
  "@home",
  "'71",
  'A "B", C; D',
  "[REC]",
  "Stalker, The",
  "七人の侍",
  "1917",
);

function libraries(entry: fc.Arbitrary<Entry>): fc.Arbitrary<Entries> {
  const known = fc.tuple(fc.constantFrom(...FILMS.map(([id]) => String(id))), entry);
  const own = fc
    .tuple(fc.record({ title: titles, year: fc.constant(2020) }, { requiredKeys: ["title"] }), entry)
    .map(([name, each]): [string, Entry] => [ownKey(name), { ...each, own: name }]);
  return fc.array(fc.oneof(known, own), { minLength: 1 }).map((pairs) => new Map(pairs));
}

function waiting(entries: Entries): object {
  return Object.fromEntries(
    [...entries].map(([key, entry]) => [key, entry.rating ? { ...entry, imported: true } : entry]),
  );
}

function backup(entries: Entries, ledger: Ledger | null = null, from = catalogue) {
  return file(writeBackup(entries, from, { preferences: { query: "good" }, ledger }, new Date(0)), "backup.json");
}

describe("the CSV", () => {
  test("has Letterboxd's columns, and keeps formulas as text", () => {
    const entries = new Map<string, Entry>([
      ["2571", { rating: 4.5, date: "2024-01-31" }],
      ["6", { watchlist: true }],
      ["own:a", { seen: true, own: { title: '=HYPERLINK("x")' } }],
      ["own:b", { rating: 1, own: { title: "a;=1" } }],
    ]);
    expect(writeCsv(entries, catalogue).split("\r\n")).toEqual([
      "Title,Year,imdbID,tmdbID,Rating,WatchedDate",
      `"'=HYPERLINK(""x"")",,,,,`,
      '"a;=1",,,,1,',
      "The Matrix,1999,tt0133093,603,4.5,2024-01-31",
      "",
    ]);
  });

  test("carries “never publish” to an import", () => {
    const entries = new Map<string, Entry>([
      ["2571", { rating: 4.5, neverPublish: true }],
      ["6", { rating: 2 }],
    ]);
    const text = writeCsv(entries, catalogue);
    expect(text).toContain("WatchedDate,NeverPublish");
    expect(Object.fromEntries(imported(file(text)))).toEqual(waiting(entries));
  });

  test("imports again with its ratings and dates", () => {
    const entry = fc.oneof(fc.record({ rating, date }, { requiredKeys: ["rating"] }), fc.record({ seen: mark }));
    const property = fc.property(libraries(entry), (entries) => {
      expect(Object.fromEntries(imported(writeCsv(entries, catalogue)))).toEqual(waiting(entries));
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe("the backup", () => {
  test("restores everything, even films that only their id tells apart", () => {
    const note = fc.string({ minLength: 1, unit: "grapheme" });
    const fields = { rating, date, note, watchlist: mark, seen: mark, notInterested: mark, neverPublish: mark };
    const entry = fc.record(fields, { requiredKeys: [] }).filter((each) => Object.keys(each).length > 0);
    const property = fc.property(libraries(entry), (entries) => {
      const restored = imported(backup(entries, null, withoutIds), new Map(), withoutIds);
      expect(Object.fromEntries(restored)).toEqual(waiting(entries));
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  const entries = new Map<string, Entry>([
    ["6", { rating: 5 }],
    ["1214", { watchlist: true }],
    ["1387", { rating: 3 }],
  ]);
  const elsewhere = catalogueOf([
    [6, "Alien (1979)"],
    [7, "Fuego contra fuego (1995)", 113277],
  ]);

  test("opens on a site that numbers its films otherwise", () => {
    expect(Object.fromEntries(imported(backup(entries), new Map(), elsewhere))).toMatchObject({
      7: { rating: 5 },
      6: { watchlist: true },
      "own:imdb:73195": { rating: 3, own: { title: "Jaws", year: 1975 } },
    });
  });

  test("keeps an own film apart from the catalogue's film of the same name", () => {
    const own = { title: "Heat", year: 1995 };
    const both = new Map(entries).set(ownKey(own), { rating: 1, own });
    expect(Object.fromEntries(imported(backup(both)))).toEqual(waiting(both));
  });

  test("gives back its ledger where the ids agree, without its consent to publish", () => {
    const label = { name: "rr", amount: 0.5 } as const;
    const saved: Ledger = {
      ...newLedger(),
      label,
      delivered: true,
      editions: [{ label, version: 1, rows: [[6, 5, true, 0, 1, 0]], withheld: [] }],
    };
    const { reading } = previewed(backup(entries, saved));
    expect(reading.extras?.preferences).toEqual({ query: "good" });
    const restored = restoredLedger({ ...newLedger(), revision: 4 }, usableLedger(reading, catalogue)!);
    expect(restored).toEqual({ ...saved, label: null, delivered: false, revision: 5 });
    expect(restoredLedger(restored, { ...saved, key: newLedger().key })).toBe(restored);
    expect(usableLedger(previewed(backup(entries, saved), elsewhere).reading, elsewhere)).toBeUndefined();
    expect(usableLedger(previewed(backup(entries, { ...saved, key: "short" })).reading, catalogue)).toBeUndefined();
  });

  test("a newer or damaged one is refused, and a damaged film is skipped", () => {
    const written = (fields: object): string =>
      JSON.stringify({ kind: "soft-focus-backup", version: 1, films: [], ...fields });
    expect(() => previewed(written({ version: 2 }))).toThrow("saved by a newer Soft Focus");
    expect(() => previewed(written({ films: {} }))).toThrow("damaged");
    expect(() => previewed(written({ preferences: JSON.parse("[".repeat(50) + "]".repeat(50)) }))).toThrow("damaged");
    const { films, skipped } = previewed(
      written({ films: [7, { title: "Jaws", rating: 9 }, { title: "Heat", rating: 4 }] }),
    );
    expect([films.length, skipped.length]).toEqual([1, 2]);
  });
});
