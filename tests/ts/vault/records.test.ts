import fc from "fast-check";
import { expect, test } from "vitest";
import { type Fields, mergeFields, stampEdit, valuesOf } from "../../../static/src/library/records";

const edit = (held: Fields, values: object | null, now: number): Fields => ({
  ...held,
  ...stampEdit(held, values, now),
});

function merged(first: Fields, second: Fields) {
  expect(mergeFields(first, second)).toEqual(mergeFields(second, first));
  return valuesOf(mergeFields(first, second));
}

const values = fc.option(
  fc.record(
    { rating: fc.constantFrom(1, 5, undefined), note: fc.constantFrom("a", "b", undefined) },
    { requiredKeys: [] },
  ),
);
const clock = fc.integer({ min: 0, max: 6 });
const copy = fc
  .array(fc.tuple(values, clock), { maxLength: 4 })
  .map((edits) => edits.reduce<Fields>((held, [wanted, now]) => edit(held, wanted, now), {}));

test("copies merge to the same result in any order, any number of times", () => {
  const property = fc.property(copy, copy, copy, (a, b, c) => {
    const all = mergeFields(mergeFields(a, b), c);
    expect(mergeFields(b, mergeFields(c, a))).toEqual(all);
    expect(mergeFields(all, b)).toBe(all);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an edit or a deletion beats what it saw, whatever the clock says", () => {
  const property = fc.property(copy, values, clock, (before, wanted, now) => {
    const expected = wanted ? { ...valuesOf(before), ...wanted } : {};
    expect(merged(before, edit(before, wanted, now))).toEqual(expected);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test("a rating outlives a deletion that did not see it, whatever the clocks say", () => {
  const property = fc.property(copy, clock, clock, (shared, deletedAt, ratedAt) => {
    expect(merged(edit(shared, null, deletedAt), edit(shared, { rating: 3 }, ratedAt)).rating).toBe(3);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test("edits to different fields of one film both stay", () => {
  const shared = edit({}, { rating: 2, watchlist: true }, 1);
  const laptop = edit(shared, { rating: 4, watchlist: undefined }, 2);
  expect(merged(laptop, edit(shared, { rating: 2, note: "Rain" }, 3))).toEqual({ rating: 4, note: "Rain" });
});

test("of two edits that did not see each other, the later stays", () => {
  const shared = edit({}, { rating: 2 }, 1);
  expect(merged(edit(shared, { rating: 5 }, 10), edit(shared, { rating: 1 }, 20))).toEqual({ rating: 1 });
});

test("a rating that outlives a deletion keeps its film's name and stays unpublished", () => {
  const marks = { own: { title: "Home Movie" }, neverPublish: true };
  const shared = edit({}, { rating: 2, ...marks }, 1);
  expect(merged(edit(shared, null, 9), edit(shared, { rating: 4 }, 2))).toEqual({ rating: 4, ...marks });
});
