/** Policies that replace each rating in scope with chance `amount`. They hide opinions, never which films were seen. */

import { LEVELS, QUERY_LEVELS } from "../scoring/scale";
import { drawLevel, type Policy } from "./batch";
import type { Scope } from "./labels";
import { Draw } from "./noise";

/** From the data set's histogram to the weight of each level as a replacement. */
type Substitutes = (histogram: ArrayLike<number>) => ArrayLike<number>;

export function substituting(substitutes: Substitutes): Policy {
  return ({ world, label, waiting, noise }) => {
    const weights = substitutes(world.histogram);
    return waiting.map(({ column, level }) =>
      inScope(label.scope ?? "all", level) && noise(Draw.fate, column) < label.amount
        ? { column, level: drawLevel(weights, noise(Draw.value, column)), real: false }
        : { column, level, real: true },
    );
  };
}

function inScope(scope: Scope, level: number): boolean {
  if (scope === "extreme") return QUERY_LEVELS.extreme.some((extreme) => extreme === level);
  return scope === "all" || scope.includes(LEVELS[level]);
}

function only(...stars: number[]): Substitutes {
  return () => LEVELS.map((value) => Number(stars.includes(value)));
}

/** Drawn from everyone's ratings. Hides any one opinion, as no value is out of place; not whose profile it is. */
export const distribution: Substitutes = (histogram) => histogram;

/** Any level, each as likely. Hides any one opinion, and a rare low rating best; not whose profile it is. */
export const random = only(...LEVELS);

/** Either level beside the middle. Hides the opinions that it replaces, and leaves every other value plainly real. */
export const neutral = only(2.5, 3);

/** The top of the scale. Hides which films were loved, and leaves every lower value plainly real. */
export const positive = only(5);

/** The bottom of the scale. Hides which films were hated, and leaves every higher value plainly real. */
export const negative = only(0.5);
