/** Which films are alike: for "similar films", and for "because you rated". */

import { dot } from "./algebra";
import { genreDot } from "./heads";
import type { TasteModel } from "./model";
import { LEVELS } from "./scale";
import { Shortlist } from "./shortlist";
import { unitGenres, type Rated } from "./tally";

const AUDIENCE = 0.7;
const GENRES = 0.24;
const ERA = 0.06;
/** Bands of years this far apart have nothing in common. */
const ERA_REACH = 6;
/** Below this, two films are too little alike for one to be the reason for the other. */
const LEAST_REASON = 0.15;
const MOST_REASONS = 2;
const INDIFFERENT = 3;

export class Likeness {
  /** Scales a film's embedding to length 1, or less where few raters placed it. */
  private readonly weights: Float32Array;

  constructor(private readonly model: TasteModel) {
    const rank = model.embeddingRank;
    this.weights = model.doubt.map((doubt, column) => {
      let squares = 0;
      for (let at = column * rank; at < (column + 1) * rank; at++) squares += model.embedding[at] ** 2;
      return squares && Math.sqrt((1 - doubt) / squares);
    });
  }

  /** How like this film any other is, up to 1: mostly by shared audience, then by genres and years. */
  to(column: number): (other: number) => number {
    const { model, weights } = this;
    const rank = model.embeddingRank;
    const place = new Float64Array(model.embedding.subarray(column * rank, (column + 1) * rank));
    const genres = unitGenres(model, column);
    const era = model.eras[column];
    return (other) =>
      AUDIENCE * dot(place, model.embedding, other * rank) * weights[column] * weights[other] +
      GENRES * genreDot(model, genres, other) +
      (era && model.eras[other] ? ERA * Math.max(1 - Math.abs(era - model.eras[other]) / ERA_REACH, 0) : 0);
  }

  similar(column: number, limit: number): number[] {
    const likeness = this.to(column);
    const best = new Shortlist(limit);
    for (let other = 0; other < this.model.films; other++) {
      const score = likeness(other);
      // Of films that are equally alike, the better known comes first.
      if (other !== column && score > 0) best.offer(other, score + this.model.popularity[other] / 1000);
    }
    return best.columns();
  }

  /** The rated films that speak most for this one: those like it that the person liked, or else disliked. */
  reasons(column: number, rated: readonly Rated[], liked: boolean): number[] {
    const likeness = this.to(column);
    const best = new Shortlist(MOST_REASONS);
    for (const rating of rated) {
      const feeling = (LEVELS[rating.level] - INDIFFERENT) * (liked ? 1 : -1);
      if (feeling <= 0 || rating.column === column) continue;
      const alike = likeness(rating.column);
      if (alike >= LEAST_REASON) best.offer(rating.column, alike * Math.sqrt(feeling));
    }
    return best.columns();
  }
}
