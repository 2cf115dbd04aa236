import fc from "fast-check";
import { expect, test } from "vitest";
import { arrangeAround } from "../../../static/src/ui/lists/steady";

const ranking = fc.shuffledSubarray([...Array(30).keys()], { minLength: 12 });

test("held films keep their places, and the others follow the new ranking", () => {
  const property = fc.property(ranking, ranking, fc.uniqueArray(fc.nat(11)), (before, after, places) => {
    const held = new Map(places.map((place) => [place, before[place]]));
    const arranged = arrangeAround(after, held, (film) => film);
    const isFree = (film) => ![...held.values()].includes(film);
    for (const [place, film] of held) expect(arranged[place]).toBe(film);
    expect(arranged.filter(isFree)).toEqual(after.filter(isFree));
    expect(new Set(arranged).size).toBe(arranged.length);
  });
  fc.assert(property, { seed: 1 });
});

test("a held film shows its newest numbers, or its last if it has left the ranking", () => {
  const held = new Map([
    [0, { id: 1, chance: 0.1 }],
    [5, { id: 2, chance: 0.2 }],
  ]);
  expect(arrangeAround([{ id: 1, chance: 0.9 }], held, ({ id }) => id)).toEqual([
    { id: 1, chance: 0.9 },
    { id: 2, chance: 0.2 },
  ]);
});
