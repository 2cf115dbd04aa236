import type { Entry, OwnFilm } from "../library/types";

/** All that a file says about which film it means. */
export interface FilmName extends OwnFilm {
  originalTitle?: string;
  movielensId?: number;
}

/** `line` counts a table's lines, or a JSON file's items. */
export interface Place {
  file: string;
  line: number;
}

export interface Row extends Place {
  name: FilmName;
  /** The film's id on the site that wrote a backup. */
  siteId?: number;
  /** The rating as written. */
  score?: number;
  /** The top of its scale, unless the member is to confirm that. */
  outOf?: number;
  /** When the row was written, as YYYY-MM-DD. It stands in for a date of watching. */
  logged?: string;
  /** What the row says apart from its rating. */
  entry: Entry;
  /** From a backup: the entry is taken just as it stands. */
  exact?: true;
  /** A miniseries, or a kind of title in words that are not known: only its IMDb id can show that it is a film. */
  doubtfulKind?: string;
}

export interface Skipped extends Place {
  title: string;
  reason: string;
}

export type Source = "Letterboxd" | "IMDb" | "MovieLens" | "Criticker" | "Trakt" | "Spreadsheet" | "Backup";

/** What a backup holds beside its films. */
export interface Extras {
  preferences: Record<string, unknown>;
  ledger?: unknown;
}

export interface Reading<Item extends Row = Row> {
  sources: Source[];
  rows: Item[];
  skipped: Skipped[];
  /** What the member should know before saving. */
  notices: string[];
  extras?: Extras;
}

/** Film ids. A `missing` film's candidates are only suggestions. */
export type Match =
  | { outcome: "matched"; filmId: number; yearDiffers?: true }
  | { outcome: "ambiguous" | "missing"; candidates: number[] };

export interface MatchedRow extends Row {
  match: Match;
}

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

export interface NamedText {
  name: string;
  text: string;
}
