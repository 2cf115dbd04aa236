/** The page's handle on search, which runs in a worker so that typing never waits for it. */

import { workerUrl } from "../api/workers";
import type { Catalogue, Film } from "./types";

export class Searcher {
  // Started at once, or fetching it would tell the server when a member searches.
  private readonly worker = new Worker(workerUrl("search"), { type: "module" });
  private readonly failure = new Promise<never>((_, reject) => {
    this.worker.onerror = () => reject(new Error("Search could not start. Reload the page to try again."));
  });
  private warm = false;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly catalogue: Catalogue) {
    this.failure.catch(() => undefined);
  }

  /** Builds the index ahead of the first search. */
  warmUp(): void {
    if (this.warm) return;
    this.warm = true;
    // As text, since copying this many objects to a worker would hold the page up several times as long.
    this.worker.postMessage({
      films: JSON.stringify(this.catalogue.films, ["title", "otherTitles", "year", "raters"]),
    });
  }

  /** Best first. A search that is abandoned before its turn is skipped, so a quick typist builds no queue. */
  find(text: string, abandoned: AbortSignal): Promise<Film[]> {
    this.warmUp();
    const found = this.turn.then(() => (abandoned.aborted ? [] : Promise.race([this.ask(text), this.failure])));
    this.turn = found.catch(() => undefined);
    return found;
  }

  close(): void {
    this.worker.terminate();
  }

  private ask(text: string): Promise<Film[]> {
    return new Promise((resolve) => {
      this.worker.onmessage = ({ data }: MessageEvent<Int32Array>) =>
        resolve(Array.from(data, (column) => this.catalogue.films[column]));
      this.worker.postMessage(text);
    });
  }
}
