/** Ranks and explains, with either method. It runs inside scorer.worker.ts. */

import { inner } from "./algebra";
import { ratingHead, seenHead } from "./heads";
import { Likeness } from "./likeness";
import { unpackModel, type TasteModel } from "./model";
import { LEVELS, probability, type Query } from "./scale";
import { Shortlist } from "./shortlist";
import { basis, foldIn, type Rated } from "./taste";

export type Method = "taste" | "neighbours";

/** The server's answers for every film, by column. */
export interface NeighbourTable {
  basis: string;
  distributions: Float32Array;
  support: Uint32Array;
}

export interface RankRequest {
  rated: readonly Rated[];
  query: Query;
  /** From 1, familiar, to 0, adventurous. */
  alpha: number;
  method: Method;
  /** By column, whether the film may be offered. Rated films never are. */
  allowed: Uint8Array;
  limit: number;
}

export interface PredictRequest {
  rated: readonly Rated[];
  method: Method;
  columns: readonly number[];
}

export interface Prediction {
  column: number;
  distribution: number[];
  expected: number;
  /** How many ratings of the film it rests on. */
  support: number;
  /** A `TasteBasis`, or the server's word for the neighbours' answer. */
  basis: string;
  /** Up to two rated films that speak for this answer. */
  because: number[];
}

/** One method's answers for one person, by column. */
interface Answers {
  distribution(column: number): Float32Array | Float64Array;
  familiarity(column: number): number;
  support(column: number): number;
  basis(column: number): string;
}

/** Whether the answer to the query is about liking the film, rather than disliking it. */
function aboutLiking(distribution: number[], query: Query | undefined): boolean {
  if (query === undefined) return probability(distribution, "good") >= 0.5;
  if (query === "extreme") return probability(distribution, "excellent") >= probability(distribution, "terrible");
  return query !== "bad" && query !== "terrible";
}

export class Recommender {
  private readonly model: TasteModel;
  private readonly likeness: Likeness;
  private neighbours: NeighbourTable | null = null;

  constructor(modelBytes: ArrayBuffer) {
    this.model = unpackModel(modelBytes);
    this.likeness = new Likeness(this.model);
  }

  useNeighbours(table: NeighbourTable | null): void {
    this.neighbours = table;
  }

  /** The allowed films with the highest P(query) · familiarity^α, best first. */
  rank({ rated, query, alpha, method, allowed, limit }: RankRequest): Prediction[] {
    const answers = this.answers(method, rated);
    const open = allowed.slice();
    for (const { column } of rated) open[column] = 0;
    const best = new Shortlist(limit);
    for (let column = 0; column < this.model.films; column++) {
      if (!open[column]) continue;
      const weight = alpha === 0 ? 1 : alpha === 1 ? answers.familiarity(column) : answers.familiarity(column) ** alpha;
      // No probability passes 1, so most films are ruled out before their distribution is worked out.
      if (weight > best.threshold) best.offer(column, weight * probability(answers.distribution(column), query));
    }
    return best.columns().map((column) => this.prediction(answers, rated, column, query));
  }

  predict({ rated, method, columns }: PredictRequest): Prediction[] {
    const answers = this.answers(method, rated);
    return columns.map((column) => this.prediction(answers, rated, column));
  }

  similar(column: number, limit: number): number[] {
    return this.likeness.similar(column, limit);
  }

  private prediction(answers: Answers, rated: readonly Rated[], column: number, query?: Query): Prediction {
    const distribution = [...answers.distribution(column)];
    return {
      column,
      distribution,
      expected: inner(distribution, LEVELS),
      support: answers.support(column),
      basis: answers.basis(column),
      because: this.likeness.reasons(column, rated, aboutLiking(distribution, query)),
    };
  }

  private answers(method: Method, rated: readonly Rated[]): Answers {
    const { model, neighbours } = this;
    if (method === "taste") {
      const person = foldIn(model, rated);
      return {
        distribution: ratingHead(model, person),
        familiarity: seenHead(model, person),
        support: (column) => model.raters[column],
        basis: (column) => basis(model, person, column),
      };
    }
    if (neighbours?.support.length !== model.films) throw new Error("The neighbours' answers have not been loaded.");
    const most = model.raters.reduce((one, other) => Math.max(one, other), 0);
    return {
      distribution: (column) => neighbours.distributions.subarray(column * model.levels, (column + 1) * model.levels),
      familiarity: (column) => (model.raters[column] + 1) / (most + 1),
      support: (column) => neighbours.support[column],
      basis: () => neighbours.basis,
    };
  }
}
