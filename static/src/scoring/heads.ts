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

export function ratingHead(model: TasteModel, person: Person): (column: number) => Float64Array {
  const chances = new Float64Array(model.levels),
    head = model.ratingHead,
    levels = model.levels;
  const known = person.count / (person.count + 10),
    { spread } = person;
  return (column) => {
    const guess = dot(person.taste, model.factors, column * model.tasteSize),
      at = column * model.embeddingRank;
    const signals = Float64Array.of(
      guess,
      guess / spread,
      1 / spread,
      guess * guess,
      (guess - person.mean) * Math.log(spread),
      guess * known,
      known,
      dot(person.priorTaste, model.factors, column * model.tasteSize),
      model.typical[column],
      person.mean,
      Math.log(person.variance),
      model.doubt[column],
      model.popularity[column],
      person.mainstream,
      Math.asinh(20 * dot(person.place, model.embedding, at)),
      Math.asinh(100 * dot(person.leaning, model.embedding, at)),
      genreDot(model, person.genrePlace, column),
      genreDot(model, person.genreLeaning, column),
      person.eraLifts[model.eras[column]],
    );
    const tilts = [0, 1, 2].map((shape) => dot(signals, head, levels + 4 + shape * signals.length));
    let total = 0;
    for (let level = 0; level < levels; level++) {
      const x = levelPosition(model, level);
      total += chances[level] = Math.exp(
        head[level] +
          person.levelLifts[level] * (head[levels] + known * head[levels + 1]) +
          head[levels + 2] * person.parityLifts[level] +
          head[levels + 3] * model.levelLifts[column * levels + level] +
          x * (tilts[0] + x * (tilts[1] / 2 + (x * tilts[2]) / 6)),
      );
    }
    for (let level = 0; level < levels; level++) chances[level] /= total;
    return chances;
  };
}

export function seenHead(model: TasteModel, person: Person): (column: number) => number {
  const known = person.count / (person.count + 10);
  return (column) => {
    const popularity = model.popularity[column],
      era = model.eras[column];
    const score = dot(person.place, model.embedding, column * model.embeddingRank),
      bent = Math.asinh(100 * score);
    const signals = Float64Array.of(
      1,
      popularity,
      popularity ** 2,
      model.doubt[column],
      score,
      bent,
      bent * known,
      known,
      popularity * known,
      person.mainstream,
      person.mainstream * popularity,
      person.eraLifts[era],
      person.eraLater[era],
      genreDot(model, person.genrePlace, column),
    );
    return 1 / (1 + Math.exp(-Math.min(Math.max(dot(signals, model.seenHead, 0), -30), 12)));
  };
}
