/** Folds a person in from their tally. ratings/engine/taste/person.py does the same, and explains each field. */

import { inner, solve, sum } from "./algebra";
import type { TasteModel } from "./model";
import { levelPosition, type Tally } from "./tally";

export interface Person {
  count: number;
  taste: Float64Array;
  priorTaste: Float64Array;
  spread: number;
  mean: number;
  variance: number;
  mainstream: number;
  place: Float64Array;
  leaning: Float64Array;
  genrePlace: Float64Array;
  genreLeaning: Float64Array;
  eraLifts: Float64Array;
  eraLater: Float64Array;
  levelLifts: Float64Array;
  parityLifts: Float64Array;
}

export function infer(model: TasteModel, tally: Tally): Person {
  const { traits, eras } = tally;
  const count = sum(tally.levels);
  const rank = model.embeddingRank;
  const priorTaste = tasteFromHabits(model, tally, count);
  const { taste, surprise } = posterior(model, tally, priorTaste);
  const positions = tally.levels.map((_, level) => levelPosition(model, level));
  const squares = positions.map((each) => each ** 2);
  const shares = tally.levels.map((each, level) => (each + 4 * model.overall[level]) / (count + 4));
  const mean = inner(shares, positions);
  const generosity = (inner(tally.levels, positions) - traits.at(-1)!) / (count + 1);
  const leanings = tally.leanings.map((each, axis) => each - generosity * traits[axis]);
  const length = Math.hypot(...traits.subarray(0, rank));
  return {
    count,
    taste,
    priorTaste,
    spread: (surprise + 6) / (count + 6),
    mean,
    variance: inner(shares, squares) - mean ** 2,
    mainstream: traits.at(-2)! / (count + 1),
    place: traits.subarray(0, rank).map((each) => each / (length + 1e-3)),
    leaning: leanings.subarray(0, rank).map((each) => each / Math.sqrt(count + 10)),
    genrePlace: traits.subarray(rank, -2).map((each) => each / (count + 10)),
    genreLeaning: leanings.subarray(rank, -2).map((each) => each / (count + 30)),
    eraLifts: eras.map((_, era) => Math.log((near(eras, era) / near(model.eraShares, era) + 4) / (count + 4))),
    eraLater: eras.map((_, era) =>
      Math.log((sum(eras.subarray(era)) + 0.3) / (count * sum(model.eraShares.subarray(era)) + 0.3)),
    ),
    levelLifts: shares.map((each, level) => Math.log(each / model.overall[level])),
    parityLifts: parityLifts(model, tally, count),
  };
}

/** What the choice of films says, before any rating is read. */
function tasteFromHabits(model: TasteModel, tally: Tally, count: number): Float64Array {
  const means = tally.traits.map((each) => each / (count + 5));
  const habits = [
    1,
    count / (count + 5),
    ...means.subarray(0, -2),
    ...tally.eras.map((each, era) => (each - count * model.eraShares[era]) / (count + 5)),
    means.at(-2)! / 4,
    means.at(-1)!,
  ];
  const taste = new Float64Array(model.tasteSize);
  habits.forEach((habit, row) => {
    for (let axis = 0; axis < taste.length; axis++)
      taste[axis] += habit * model.priorWeights[row * taste.length + axis];
  });
  return taste;
}

/** Bayesian linear regression: the taste, and the squared error that is left, in units of the usual noise. */
function posterior(model: TasteModel, tally: Tally, prior: Float64Array): { taste: Float64Array; surprise: number } {
  const size = model.tasteSize;
  const rows = Array.from({ length: size + 1 }, (_, at) =>
    tally.gram.subarray(at * (size + 1), at * (size + 1) + size),
  );
  const pull = rows[size];
  const unexplained = pull.map((each, axis) => each - inner(rows[axis], prior));
  const precision = new Float64Array(model.priorPrecision).map(
    (each, cell) => each + rows[Math.floor(cell / size)][cell % size],
  );
  const moved = solve(precision, unexplained);
  return {
    taste: prior.map((each, axis) => each + moved[axis]),
    surprise: tally.gram.at(-1)! - inner(pull, prior) - inner(unexplained, prior) - inner(moved, unexplained),
  };
}

function parityLifts(model: TasteModel, tally: Tally, count: number): Float64Array {
  const odd = tally.levels.map((_, level) => level % 2);
  const usual = inner(model.overall, odd);
  const share = (inner(tally.levels, odd) + 0.5 * usual) / (count + 0.5);
  return odd.map((isOdd) => Math.log(isOdd ? share / usual : (1 - share) / (1 - usual)));
}

/** An era with half of the one before and after. The unknown era, 0, lies beside none. */
function near(eras: ArrayLike<number>, era: number): number {
  return era ? eras[era] + ((era > 1 ? eras[era - 1] : 0) + (eras[era + 1] ?? 0)) / 2 : eras[0];
}
