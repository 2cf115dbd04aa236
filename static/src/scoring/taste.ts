/** The taste scorer: folds a person in from their true ratings, and answers for any film. */

import { inner } from "./algebra";
import { ratingHead, seenHead } from "./heads";
import { LEAST_RATERS, type TasteModel } from "./model";
import { infer, type Person } from "./person";
import { LEVELS } from "./scale";
import { count, tallyOf, type Rated } from "./tally";

export type { Person, Rated };

/**
 * What an answer rests on. `taste`: the person's ratings, and others' ratings of the film. `everyone`: others' alone,
 * as the person has none. `facts`: too few have rated the film, so its genres and year stand in. `nothing`: no ratings.
 */
export type TasteBasis = "taste" | "everyone" | "facts" | "nothing";

export function foldIn(model: TasteModel, rated: readonly Rated[]): Person {
  return infer(model, tallyOf(model, rated));
}

/** The chance of each level. */
export function distribution(model: TasteModel, person: Person, column: number): number[] {
  return [...ratingHead(model, person)(column)];
}

/** In stars. */
export function expected(model: TasteModel, person: Person, column: number): number {
  return inner(distribution(model, person, column), LEVELS);
}

/** By column, the chance that the person has seen the film, were it not among their ratings. */
export function familiarity(model: TasteModel, person: Person): Float64Array {
  const chanceSeen = seenHead(model, person);
  return new Float64Array(model.films).map((_, column) => chanceSeen(column));
}

/** The expected rating of each rated film, from the person's other ratings. */
export function leaveOneOut(model: TasteModel, rated: readonly Rated[]): number[] {
  const tally = tallyOf(model, rated);
  return rated.map((rating) => {
    count(model, tally, rating, -1);
    const others = infer(model, tally);
    count(model, tally, rating, 1);
    return expected(model, others, rating.column);
  });
}

export function basis(model: TasteModel, person: Person, column: number): TasteBasis {
  if (model.raters[column] >= LEAST_RATERS) return person.count ? "taste" : "everyone";
  return person.count || model.hasRatings ? "facts" : "nothing";
}
