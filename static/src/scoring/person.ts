/** What the heads need to know of a person. ratings/engine/taste/person.py explains each field. */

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
  const count = sum(tally.levels),
    rank = model.embeddingRank,
    size = model.tasteSize,
    { traits } = tally;
  const means = traits.map((each) => each / (count + 5));
  const habits = [
    1,
    count / (count + 5),
    ...means.subarray(0, -2),
    ...tally.eras.map((each, era) => (each - count * model.eraShares[era]) / (count + 5)),
    means.at(-2)! / 4,
    means.at(-1)!,
  ];
  const priorTaste = new Float64Array(size).map((_, axis) =>
    sum(habits.map((habit, row) => habit * model.priorWeights[row * size + axis])),
  );
  const row = (at: number) => tally.gram.subarray(at * (size + 1), at * (size + 1) + size);
  const pull = row(size);
  const unexplained = pull.map((each, axis) => each - inner(row(axis), priorTaste));
  const moved = solve(
    Float64Array.from(model.priorPrecision, (each, cell) => each + row(Math.floor(cell / size))[cell % size]),
    unexplained,
  );
  const surprise =
    tally.gram.at(-1)! - inner(pull, priorTaste) - inner(unexplained, priorTaste) - inner(moved, unexplained);
  const positions = tally.levels.map((_, level) => levelPosition(model, level));
  const shares = tally.levels.map((each, level) => (each + 4 * model.overall[level]) / (count + 4));
  const mean = inner(shares, positions);
  const offset = (inner(tally.levels, positions) - traits.at(-1)!) / (count + 1);
  const leanings = tally.leanings.map((each, axis) => each - offset * traits[axis]);
  const odd = positions.map((_, level) => level % 2);
  const oddOverall = inner(model.overall, odd);
  const oddShare = (inner(tally.levels, odd) + 0.5 * oddOverall) / (count + 0.5);
  const near = (eras: ArrayLike<number>, era: number) =>
    eras[era] + (era ? ((era > 1 ? eras[era - 1] : 0) + (eras[era + 1] ?? 0)) / 2 : 0);
  const length = Math.hypot(...traits.subarray(0, rank));
  return {
    count,
    taste: priorTaste.map((each, axis) => each + moved[axis]),
    priorTaste,
    spread: (surprise + 6) / (count + 6),
    mean,
    variance:
      inner(
        shares,
        positions.map((each) => each ** 2),
      ) -
      mean ** 2,
    mainstream: traits.at(-2)! / (count + 1),
    place: traits.slice(0, rank).map((each) => each / (length + 1e-3)),
    leaning: leanings.slice(0, rank).map((each) => each / Math.sqrt(count + 10)),
    genrePlace: traits.slice(rank, -2).map((each) => each / (count + 10)),
    genreLeaning: leanings.slice(rank, -2).map((each) => each / (count + 30)),
    eraLifts: tally.eras.map((_, era) =>
      Math.log((near(tally.eras, era) / near(model.eraShares, era) + 4) / (count + 4)),
    ),
    eraLater: tally.eras.map((_, era) =>
      Math.log((sum(tally.eras.subarray(era)) + 0.3) / (count * sum(model.eraShares.subarray(era)) + 0.3)),
    ),
    levelLifts: shares.map((each, level) => Math.log(each / model.overall[level])),
    parityLifts: odd.map((isOdd) => Math.log(isOdd ? oddShare / oddOverall : (1 - oddShare) / (1 - oddOverall))),
  };
}
