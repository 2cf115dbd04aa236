/** From a person and a film to probabilities, as in ratings/engine/taste/signals.py and heads.py. */

import { dot } from "./algebra";
import type { TasteModel } from "./model";
import type { Person } from "./person";
import { levelPosition } from "./tally";

export function genreDot(model: TasteModel, vector: Float64Array, column: number): number {
  const start = model.genreStarts[column];
  const end = model.genreStarts[column + 1];
  let total = 0;
  for (let at = start; at < end; at++) total += vector[model.genreList[at]];
  return end > start ? total / Math.sqrt(end - start) : 0;
}

// Both heads run for every film at each rating, so they reuse their arrays: a new one costs more than the sums.
const RATING_SIGNALS = 19;
const SEEN_SIGNALS = 14;

/** The answer for one film is overwritten by that for the next. */
export function ratingHead(model: TasteModel, person: Person): (column: number) => Float64Array {
  const { ratingHead: head, levels } = model;
  const { spread } = person;
  const [known, logSpread] = [person.count / (person.count + 10), Math.log(spread)];
  const positions = person.levelLifts.map((_, level) => levelPosition(model, level));
  const habits = person.levelLifts.map(
    (lift, level) =>
      head[level] + lift * (head[levels] + known * head[levels + 1]) + head[levels + 2] * person.parityLifts[level],
  );
  const [chances, signals] = [new Float64Array(levels), new Float64Array(RATING_SIGNALS)];
  signals[2] = 1 / spread;
  signals[6] = known;
  signals[9] = person.mean;
  signals[10] = Math.log(person.variance);
  signals[13] = person.mainstream;
  return (column) => {
    const guess = dot(person.taste, model.factors, column * model.tasteSize);
    signals[0] = guess;
    signals[1] = guess / spread;
    signals[3] = guess * guess;
    signals[4] = (guess - person.mean) * logSpread;
    signals[5] = guess * known;
    signals[7] = dot(person.priorTaste, model.factors, column * model.tasteSize);
    signals[8] = model.typical[column];
    signals[11] = model.doubt[column];
    signals[12] = model.popularity[column];
    signals[14] = Math.asinh(20 * dot(person.place, model.embedding, column * model.embeddingRank));
    signals[15] = Math.asinh(100 * dot(person.leaning, model.embedding, column * model.embeddingRank));
    signals[16] = genreDot(model, person.genrePlace, column);
    signals[17] = genreDot(model, person.genreLeaning, column);
    signals[18] = person.eraLifts[model.eras[column]];
    const slope = dot(signals, head, levels + 4);
    const curve = dot(signals, head, levels + 4 + RATING_SIGNALS) / 2;
    const twist = dot(signals, head, levels + 4 + 2 * RATING_SIGNALS) / 6;
    let total = 0;
    for (let level = 0; level < levels; level++) {
      const x = positions[level];
      const film = head[levels + 3] * model.levelLifts[column * levels + level];
      total += chances[level] = Math.exp(habits[level] + film + x * (slope + x * (curve + x * twist)));
    }
    for (let level = 0; level < levels; level++) chances[level] /= total;
    return chances;
  };
}

export function seenHead(model: TasteModel, person: Person): (column: number) => number {
  const known = person.count / (person.count + 10);
  const signals = new Float64Array(SEEN_SIGNALS);
  signals[0] = 1;
  signals[7] = known;
  signals[9] = person.mainstream;
  return (column) => {
    const popularity = model.popularity[column];
    const score = dot(person.place, model.embedding, column * model.embeddingRank);
    const bent = Math.asinh(100 * score);
    signals[1] = popularity;
    signals[2] = popularity * popularity;
    signals[3] = model.doubt[column];
    signals[4] = score;
    signals[5] = bent;
    signals[6] = bent * known;
    signals[8] = popularity * known;
    signals[10] = person.mainstream * popularity;
    signals[11] = person.eraLifts[model.eras[column]];
    signals[12] = person.eraLater[model.eras[column]];
    signals[13] = genreDot(model, person.genrePlace, column);
    return 1 / (1 + Math.exp(-Math.min(Math.max(dot(signals, model.seenHead, 0), -30), 12)));
  };
}
