/** Policies that publish every rating, and add `amount` decoys for each on films chosen uniformly. */

import { LEVELS, levelOf } from "../scoring/scale";
import { asTheyAre, type Batch, drawLevel, histogramOf, type Policy, race, rounded } from "./batch";
import { Draw } from "./noise";

const PREDICTED_SHARE_OF_MIX = 0.7;

/** Gives each decoy's column its level. */
type Values = (batch: Batch) => (column: number) => number;

export function addingDecoys(values: Values): Policy {
  return (batch) => {
    const decoys = race(batch, Draw.pick, batch.free, rounded(batch, batch.label.amount * batch.waiting.length));
    const levelFor = values(batch);
    return [...asTheyAre(batch.waiting), ...decoys.map((column) => ({ column, level: levelFor(column), real: false }))];
  };
}

/**
 * Any level, each as likely. Hides from a casual reader which films were seen. Does not hide it from a trained
 * observer, to whom obscure films with odd values stand out, nor whose profile it is.
 */
export const rr: Values = (batch) => (column) => Math.floor(batch.noise(Draw.value, column) * LEVELS.length);

/**
 * One of the member's own ratings. Hides decoys from someone who looks at the values alone. Does not hide how the
 * member rates, which films are too obscure to be real, or whose profile it is.
 */
export const rsd: Values = (batch) => {
  const own = histogramOf(batch.rated);
  return (column) => drawLevel(own, batch.noise(Draw.value, column));
};

/**
 * The predicted rating. Hides decoys from someone who doubts whatever strays from the prediction. Does not hide a
 * surprising opinion, which can only be real, nor the member's taste, nor whose profile it is.
 */
export const rrs: Values = (batch) => (column) => levelOf(batch.forecast().expected(column));

/**
 * `rrs` for seven decoys in ten, `rr` for the rest. Hides surprising opinions a little, since some decoys surprise
 * too. Does not hide the member's taste, which films are too obscure to be real, or whose profile it is.
 */
export const mix: Values = (batch) => (column) =>
  (batch.noise(Draw.fate, column) < PREDICTED_SHARE_OF_MIX ? rrs : rr)(batch)(column);

/**
 * The predicted rating, plus one of the member's own errors: a rating minus its leave-one-out prediction. Hides decoys
 * from any test of distance from the prediction. Does not hide the member's taste, which films are too obscure to be
 * real, or whose profile it is.
 */
export const rrsd: Values = (batch) => {
  const predicted = batch.forecast().leaveOneOut();
  const errors = Float64Array.from(batch.rated, ({ level }, position) => LEVELS[level] - predicted[position]).sort();
  return (column) =>
    levelOf(batch.forecast().expected(column) + errors[Math.floor(batch.noise(Draw.value, column) * errors.length)]);
};
