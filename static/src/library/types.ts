/** What a member keeps about films. None of it reaches the server unencrypted. */

/** A catalogue film's id in digits, or `own:` and a stable name for a film that the catalogue lacks. */
export type FilmKey = string;

/** Names a film that the catalogue lacks, well enough to match it when the catalogue grows. */
export interface OwnFilm {
  title: string;
  year?: number;
  imdbId?: number;
  tmdbId?: number;
}

export interface Entry {
  /** Half stars, from 0.5 to 5. */
  rating?: number;
  /** When it was watched, as YYYY-MM-DD. */
  date?: string;
  note?: string;
  watchlist?: true;
  seen?: true;
  notInterested?: true;
  neverPublish?: true;
  /** The rating came from a file, or from a film that the member added, and waits until they publish it. */
  imported?: true;
  own?: OwnFilm;
}

export type Entries = ReadonlyMap<FilmKey, Entry>;

/**
 * Fields to set on a film. A field set to `undefined` is cleared, and `null` forgets the film.
 *
 * Values that are only moved from another key keep their age, so that they cannot outrank a later edit made elsewhere.
 */
export type Change<Values = Partial<Entry>> = readonly [key: FilmKey, values: Values | null, movedFrom?: FilmKey];
export type Changes = Iterable<Change>;
