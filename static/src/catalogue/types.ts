export interface Film {
  /** The site's own id, never reused. */
  id: number;
  /** The film's position in the catalogue and in the model of the same snapshot. */
  column: number;
  title: string;
  year: number | null;
  genres: string[];
  otherTitles: string[];
  imdbId: number | null;
  tmdbId: number | null;
  movielensId: number | null;
  /** How many ratings of it the snapshot holds. */
  raters: number;
  /** Hidden by staff: never offered or used as a decoy, but still named among a member's own films. */
  hidden: boolean;
}

export interface Catalogue {
  /** By column, which is by ascending id. */
  films: Film[];
  /** Also answers for the old id of a merged film. */
  byId: Map<number, Film>;
  genres: string[];
}

/** A snapshot's catalogue as it is downloaded: one list for each field, by column. 0 stands for "unknown". */
export interface CatalogueFile {
  format: 1;
  genreNames: string[];
  ids: number[];
  titles: string[];
  years: number[];
  /** Positions in `genreNames`. */
  genres: number[][];
  otherTitles: string[][];
  imdbIds: number[];
  tmdbIds: number[];
  movielensIds: number[];
  raters: number[];
  hiddenIds: number[];
  /** Old id, and the id of the film that it was merged into. */
  aliases: [number, number][];
}
