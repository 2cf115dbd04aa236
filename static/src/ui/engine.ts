/** The snapshot in use, with the workers that score and search it. Pages deal in films; columns stay in here. */

import { computed } from "@preact/signals";
import { loadSnapshot, type Snapshot, snapshot } from "../catalogue/load";
import { Searcher } from "../catalogue/searcher";
import type { Catalogue, Film } from "../catalogue/types";
import { entries } from "../library/store";
import { type Method, type Prediction, type RankRequest, type Rated, Scorer } from "../scoring/client";
import { filmHistogram, type TasteModel, unpackModel } from "../scoring/model";
import { fetchNeighbourAnswers } from "../scoring/neighbours";
import { LEVELS, levelOf } from "../scoring/scale";

export interface Forecast extends Omit<Prediction, "column" | "because"> {
  film: Film;
  because: Film[];
  method: Method;
}

export class Engine {
  readonly catalogue: Catalogue;
  readonly searcher: Searcher;
  private readonly scorer: Scorer;
  private model?: TasteModel;
  private neighbours?: Promise<void>;

  /** The member's true ratings of films that this snapshot has. */
  readonly rated = computed((): Rated[] => {
    const levels = new Map<number, number>();
    for (const [key, { rating }] of entries.value) {
      const film = rating && this.catalogue.byId.get(Number(key));
      if (film) levels.set(film.column, levelOf(rating));
    }
    return Array.from(levels, ([column, level]) => ({ column, level }));
  });

  constructor(private readonly source: Snapshot) {
    this.catalogue = source.catalogue;
    this.scorer = new Scorer(source.modelBytes);
    this.searcher = new Searcher(source.catalogue);
  }

  async rank(request: Omit<RankRequest, "rated">): Promise<Forecast[]> {
    if (request.method === "neighbours") await (this.neighbours ??= this.fetchNeighbours());
    return this.named(await this.scorer.rank({ ...request, rated: this.rated.peek() }), request.method);
  }

  /** By taste. `without` leaves one film's rating out, so that its forecast does not merely repeat it. */
  async predict(films: Film[], without?: Film): Promise<Forecast[]> {
    const rated = this.rated.peek().filter(({ column }) => column !== without?.column);
    const columns = films.map((film) => film.column);
    return this.named(await this.scorer.predict({ rated, method: "taste", columns }), "taste");
  }

  async similar(film: Film, limit: number): Promise<Film[]> {
    const columns = await this.scorer.similar(film.column, 2 * limit);
    const offered = columns.map((column) => this.catalogue.films[column]).filter(({ hidden }) => !hidden);
    return offered.slice(0, limit);
  }

  /** Everyone's mean rating, or null where too few have rated the film. */
  meanOf(film: Film): number | null {
    const shares = filmHistogram((this.model ??= unpackModel(this.source.modelBytes)), film.column);
    return shares && shares.reduce((sum, share, level) => sum + share * LEVELS[level], 0);
  }

  /** They answer one member's profile, so they are dropped when either changes. */
  forgetNeighbours(): void {
    this.neighbours = undefined;
  }

  close(): void {
    this.scorer.close();
    this.searcher.close();
  }

  private async fetchNeighbours(): Promise<void> {
    try {
      const answers = await fetchNeighbourAnswers();
      if (answers.version === this.source.version) return this.scorer.useNeighbours(answers);
      // Their columns follow a newer snapshot. Loading it replaces this engine, and the page asks again.
      await loadSnapshot();
      throw new Error("The site is updating its recommendations. Try again in a moment.");
    } catch (error) {
      this.forgetNeighbours();
      throw error;
    }
  }

  private named(predictions: Prediction[], method: Method): Forecast[] {
    const { films } = this.catalogue;
    return predictions.map(({ column, because, ...answer }) => ({
      ...answer,
      film: films[column],
      because: because.map((reason) => films[reason]),
      method,
    }));
  }
}

let latest: Engine | null = null;

export const currentEngine = computed(() => {
  latest?.close();
  return (latest = snapshot.value && new Engine(snapshot.value));
});
