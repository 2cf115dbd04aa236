import { describe, expect, test } from "vitest";
import type { Entry } from "../../../static/src/library/types";
import { earlierPicks, planImport } from "../../../static/src/transfer/changes";
import { ownKey } from "../../../static/src/transfer/keys";
import { Matcher } from "../../../static/src/transfer/matcher";
import { rematch } from "../../../static/src/transfer/rematch";
import { parseTitle } from "../../../static/src/transfer/titles";
import vectors from "../../vectors/titles.json";
import { applied, catalogue, catalogueOf, FILMS, fixture, imported, previewed, summary } from "./support";

test.each(vectors as [string, string, number | null, string[]][])(
  "%s reads naturally",
  (written, title, year, otherTitles) => {
    expect(parseTitle(written)).toEqual({ title, year: year ?? undefined, otherTitles });
  },
);

const more = catalogueOf([
  ...FILMS,
  [70, "Crash (2004)"],
  [71, "Crash (2006)"],
  [72, "I Am Curious (Yellow) (1967)"],
  [73, "I Am Curious (Blue) (1968)"],
  [74, "Star Wars: Episode IV - A New Hope (1977)"],
  [75, "Брат (1997)"],
]);

test.each([
  [{ title: "Anything", imdbId: 113277 }, 6],
  [{ title: "Heat", imdbId: 113277, tmdbId: 5 }, 6],
  [{ title: "Heat", imdbId: 113277, tmdbId: 348 }, [6, 1214]],
  [{ title: "Heat", year: 1995, imdbId: 5 }, "missing"],
  [{ title: "Heat", year: 1995, imdbId: 5, tmdbId: 949 }, "missing"],
  [{ title: "Heat", year: 1995, tmdbId: 5 }, "missing"],
  [{ title: "Jaws", year: 1975, tmdbId: 5 }, 1387],
  [{ title: "Heat", year: 1997 }, "missing"],
  [{ title: "Crash", year: 2003 }, 70],
  [{ title: "Crash", year: 2005 }, [70, 71]],
  [{ title: "Crash" }, [70, 71]],
  [{ title: "Wall-E" }, 60069],
  [{ title: "The Professional", year: 1994 }, 293],
  [{ title: "Seven (a.k.a. Se7en)" }, 47],
  [{ title: "I Am Curious (Blue)", year: 1967 }, 73],
  [{ title: "Heat", originalTitle: "Toy Story", year: 1995 }, [6, 1]],
  [{ title: "БРАТ", year: 1997 }, 75],
  [{ title: "Вор", year: 1997 }, "missing"],
])("%j is %j", (name, result) => {
  const match = new Matcher(more.films).match(name);
  expect(
    match.outcome === "matched" ? match.filmId : match.outcome === "missing" ? "missing" : match.candidates,
  ).toEqual(result);
});

test("a shorter title is suggested and never taken", () => {
  expect(previewed("Title,Year,Rating\nStar Wars,1977,5", more).films[0].match).toEqual({
    outcome: "missing",
    candidates: [74],
  });
});

test("a namesake a year off does not overwrite the film that the file also lists", () => {
  expect(summary("Title,Year,Rating\nHeat,1995,5\nHeat,1996,1")).toMatchObject({
    ratings: { 6: 5 },
    not_in_catalogue: 1,
  });
});

describe("saving", () => {
  test.each(["letterboxd-ratings.csv", "letterboxd-export.zip", "imdb-translated.csv", "criticker.csv"])(
    "%s changes nothing the second time, even once it is published",
    (name) => {
      const entries = new Map(
        [...imported(fixture(name))].map(([key, entry]) => [key, { ...entry, imported: undefined }]),
      );
      expect(planImport(previewed(fixture(name)).films, new Map(), entries, true).changes.size).toBe(0);
    },
  );

  test("the member's own rating, note and marks stay unless they choose otherwise", () => {
    const mine: Entry = { rating: 2, date: "2020-01-01", note: "Mine", neverPublish: true };
    const { films } = previewed("Title,Rating,Watched,Notes\nJaws,4,2024-01-01,Theirs");
    const plan = (replace: boolean) => planImport(films, new Map(), new Map([["1387", mine]]), replace);
    expect(plan(false)).toEqual({ changes: new Map([["1387", { ...mine, note: "Mine\n\nTheirs" }]]), differing: 1 });
    expect(plan(true).changes.get("1387")).toMatchObject({
      rating: 4,
      date: "2024-01-01",
      imported: true,
      neverPublish: true,
    });
  });

  test("an unsettled film is kept, can be settled later, and then stays settled", () => {
    const text = "Title,Rating\nSolaris,4";
    const { films } = previewed(text);
    const unsettled = imported(text);
    expect([...unsettled.values()]).toEqual([{ rating: 4, imported: true, own: { title: "Solaris" } }]);
    const settled = applied(unsettled, planImport(films, new Map([[films[0].key, 5881]]), unsettled, false).changes);
    expect([...settled]).toEqual([["5881", { rating: 4, imported: true }]]);
    expect(planImport(films, earlierPicks(films, settled), settled, false).changes.size).toBe(0);
  });

  test("an own film from two sites is one entry, and two with different ids are two", () => {
    const first = imported("Title,Year,Rating\nPast Lives,2023,4");
    const second = imported("Title,Year,Rating,imdbID\nPast lives,2023,4,tt13238346", first);
    expect([...second.values()].map(({ own }) => own?.imdbId)).toEqual([13238346]);
    expect(imported("Title,Year,Rating,imdbID\nPast Lives,2023,1,tt1", second).size).toBe(2);
    expect(imported("Title,Year,Rating,imdbID\nPast Lives,2023,4,tt2\nPast Lives,2023,1,tt1", first).size).toBe(2);
  });
});

describe("rematching", () => {
  const own = (title: string, year: number, entry: Entry): [string, Entry] => [
    ownKey({ title, year }),
    { ...entry, own: { title, year } },
  ];

  test("moves own films and merged ids, with all that they hold, once", () => {
    const grown = { ...more, byId: new Map(more.byId).set(999, more.byId.get(6)!) };
    const entries = new Map<string, Entry>([
      own("Crash", 2004, { rating: 3, note: "Own", neverPublish: true }),
      own("Past Lives", 2023, { rating: 4 }),
      ["999", { rating: 5, note: "Old" }],
      ["6", { watchlist: true, note: "New" }],
    ]);
    const after = applied(entries, rematch(entries, grown));
    expect(Object.fromEntries(after)).toEqual({
      70: { rating: 3, note: "Own", neverPublish: true, imported: true },
      6: { rating: 5, watchlist: true, note: "New\n\nOld" },
      ...Object.fromEntries([own("Past Lives", 2023, { rating: 4 })]),
    });
    expect(rematch(after, grown)).toEqual([]);
  });

  test("never trades one rating for another", () => {
    const entries = new Map<string, Entry>([own("Heat", 1995, { rating: 1 }), ["6", { rating: 5 }]]);
    expect(rematch(entries, catalogue)).toEqual([]);
  });
});
