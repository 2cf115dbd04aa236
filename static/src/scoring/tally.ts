/** Sums over a person's ratings, as in ratings/engine/taste/tally.py. A rating is left out by subtracting it. */

import type { TasteModel } from "./model";

export interface Rated {
  column: number;
  /** A position in `LEVELS`. */
  level: number;
}

export interface Tally {
  levels: Float64Array;
  eras: Float64Array;
  /** Of the rated films' traits: embedding, genres, popularity, typical rating. */
  traits: Float64Array;
  /** The same, each times how far the rating lay above the typical one. */
  leanings: Float64Array;
  /** Of the outer product of (factors, rating) with itself, over the rating's variance. */
  gram: Float64Array;
}

/** Every scale is laid from -2 to 2. */
export function levelPosition(model: TasteModel, level: number): number {
  return (4 * level) / (model.levels - 1) - 2;
}

/** A film's genres as a vector of length 1, or 0 if it has none. */
export function unitGenres(model: TasteModel, column: number): Float64Array {
  const vector = new Float64Array(model.genreMeans.length);
  const genres = model.genreList.subarray(model.genreStarts[column], model.genreStarts[column + 1]);
  for (const genre of genres) vector[genre] = 1 / Math.sqrt(genres.length);
  return vector;
}

function filmTraits(model: TasteModel, column: number): Float64Array {
  const rank = model.embeddingRank;
  const genres = unitGenres(model, column).map((value, genre) => value - model.genreMeans[genre]);
  const traits = new Float64Array(rank + genres.length + 2);
  traits.set(model.embedding.subarray(column * rank, (column + 1) * rank));
  traits.set(genres, rank);
  traits.set([model.popularity[column], model.typical[column]], rank + genres.length);
  return traits;
}

/** Adds one rating, or with a `sign` of -1 takes it away. */
export function count(model: TasteModel, tally: Tally, { column, level }: Rated, sign: 1 | -1): void {
  const value = levelPosition(model, level);
  tally.levels[level] += sign;
  tally.eras[model.eras[column]] += sign;
  const traits = filmTraits(model, column);
  for (let axis = 0; axis < traits.length; axis++) {
    tally.traits[axis] += sign * traits[axis];
    tally.leanings[axis] += sign * traits[axis] * (value - model.typical[column]);
  }
  const size = model.tasteSize + 1;
  const extended = new Float64Array(size).fill(value);
  extended.set(model.factors.subarray(column * model.tasteSize, (column + 1) * model.tasteSize));
  const weight = sign / (model.noise[0] + model.noise[1] * model.doubt[column]);
  for (let row = 0; row < size; row++) {
    for (let axis = 0; axis < size; axis++) tally.gram[row * size + axis] += weight * extended[row] * extended[axis];
  }
}

export function tallyOf(model: TasteModel, rated: readonly Rated[]): Tally {
  const traits = model.embeddingRank + model.genreMeans.length + 2;
  const tally = {
    levels: new Float64Array(model.levels),
    eras: new Float64Array(model.eraShares.length),
    traits: new Float64Array(traits),
    leanings: new Float64Array(traits),
    gram: new Float64Array((model.tasteSize + 1) ** 2),
  };
  for (const rating of rated) count(model, tally, rating, 1);
  return tally;
}
