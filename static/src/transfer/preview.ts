/** From matched rows to one entry for each film, under the member's choices. */

import type { Entry } from "../library/types";
import { LEVELS, levelOf } from "../scoring/scale";
import { ownKey } from "./keys";
import type { FilmName, Match, MatchedRow, Reading, Row, Skipped } from "./types";

export const SCALES = [4, 5, 10, 20, 100];

export interface Choices {
  /** The top of the scale, for ratings whose file does not say. */
  outOf: number;
  /** What to make of rows that name a film and nothing more. */
  unrated: "skip" | "seen" | "watchlist";
}

export interface Found {
  /** The same for every row of one film. */
  key: string;
  name: FilmName;
  match: Match;
  entry: Entry;
}

export interface Preview {
  films: Found[];
  skipped: Skipped[];
}

export function unscaledScores(rows: Row[]): number[] {
  return rows.flatMap((row) => (row.score !== undefined && !row.outOf ? [row.score] : []));
}

export function isBare({ score, entry, exact }: Row): boolean {
  return score === undefined && !exact && !entry.seen && !entry.watchlist;
}

/** Goes by the bulk of the scores, so that one slip of the finger does not shrink all the others. */
export function proposeChoices({ rows }: Reading): Choices {
  const scores = unscaledScores(rows).filter((score) => score <= 100);
  const share = (above: number, upTo: number): number =>
    scores.filter((score) => score > above && score <= upTo).length / scores.length;
  const outOf = share(10, 100) > 0.25 ? (share(20, 100) > 0.05 ? 100 : 20) : share(5, 10) > 0.05 ? 10 : 5;
  return { outOf, unrated: "skip" };
}

export function starsOf(score: number, outOf: number): number {
  return LEVELS[levelOf((score * 5) / outOf)];
}

export function preview(reading: Reading<MatchedRow>, choices: Choices): Preview {
  const skipped = [...reading.skipped];
  const byFilm = new Map<string, MatchedRow[]>();
  for (const row of reading.rows) {
    const outOf = row.outOf ?? choices.outOf;
    const offScale = (row.score ?? 0) > outOf;
    if (offScale || (isBare(row) && choices.unrated === "skip")) {
      const reason = offScale ? `${row.score} is off the scale, which ends at ${outOf}` : "It has no rating";
      skipped.push({ file: row.file, line: row.line, title: row.name.title, reason });
      continue;
    }
    const key = row.match.outcome === "matched" ? String(row.match.filmId) : ownKey(row.name);
    if (!byFilm.get(key)?.push(row)) byFilm.set(key, [row]);
  }
  const films = [...byFilm].map(([key, rows]) => ({
    key,
    name: rows[0].name,
    match: rows[0].match,
    entry: combine(rows, choices),
  }));
  return { films, skipped: skipped.sort((one, other) => one.file.localeCompare(other.file) || one.line - other.line) };
}

/** Later rows win, by date and then by place: the rating is that of the last viewing that has one. */
function combine(rows: Row[], choices: Choices): Entry {
  const when = (row: Row): string => `${row.entry.date ?? row.logged ?? ""} ${row.logged ?? ""}`;
  const entry: Entry = {};
  let logged: string | undefined;
  for (const row of rows.toSorted((one, other) => Number(when(one) > when(other)) - Number(when(one) < when(other)))) {
    Object.assign(entry, Object.fromEntries(Object.entries(row.entry).filter(([, value]) => value !== undefined)));
    if (isBare(row)) entry[choices.unrated === "watchlist" ? "watchlist" : "seen"] = true;
    if (row.score !== undefined) entry.rating = starsOf(row.score, row.outOf ?? choices.outOf);
    if (row.score !== undefined || (entry.seen && !entry.rating)) logged = row.logged ?? logged;
  }
  if (logged) entry.date ??= logged;
  // A rating says that the film was seen.
  if (entry.rating && !rows.some((row) => row.exact)) delete entry.seen;
  return entry;
}

export function tally(films: Found[], outcome: Match["outcome"]): number {
  return films.filter((film) => film.match.outcome === outcome).length;
}
