/** The neighbour method's answers. They are fetched for every film at once, so the request names none. */

import { getJson } from "../api/http";

export interface NeighbourAnswers {
  /** The snapshot whose columns these follow. */
  version: string;
  /** What they rest on at best: "everyone" if the member has no neighbours, "nothing" if the site has no ratings. */
  basis: "neighbours" | "everyone" | "prior" | "nothing";
  /** Ten chances for each film, by column. */
  distributions: Float32Array;
  /** How many neighbours rated each film. At 0, its distribution is a fallback. */
  support: Uint32Array;
}

interface CompactPredictions {
  version: string;
  basis: NeighbourAnswers["basis"];
  /** What a chance of 1 is written as. */
  unit: number;
  distributions: number[];
  support: number[];
}

export async function fetchNeighbourAnswers(): Promise<NeighbourAnswers> {
  const compact = await getJson<CompactPredictions>("predictions/");
  return {
    version: compact.version,
    basis: compact.basis,
    distributions: new Float32Array(compact.distributions).map((parts) => parts / compact.unit),
    support: new Uint32Array(compact.support),
  };
}
