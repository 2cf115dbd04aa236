/** The JSON backup. docs/import.md describes the format. */

import type { Catalogue } from "../catalogue/types";
import type { Entries, Entry } from "../library/types";
import type { Collector } from "./collector";
import { readDate } from "./dates";
import { namedEntries } from "./entries";
import { asObject, asText, type Json } from "./json";
import { ImportError } from "./limits";
import type { Extras, Place } from "./types";
import { imdbText, readImdbId, readNumberId, readScore } from "./values";

const KIND = "soft-focus-backup";
const VERSION = 1;
const MARKS = ["watchlist", "seen", "notInterested", "neverPublish"] as const;
const DEEPEST = 12;

export function writeBackup(entries: Entries, catalogue: Catalogue, extras: Extras, now: Date): string {
  const films = namedEntries(entries, catalogue).map(({ name, siteId, entry }) => ({
    ...name,
    imdbId: name.imdbId && imdbText(name.imdbId),
    siteId,
    ...entry,
    own: undefined,
    imported: undefined,
  }));
  return JSON.stringify({ kind: KIND, version: VERSION, savedAt: now.toISOString(), films, ...extras }, null, 1);
}

export function isBackup(content: unknown): content is Json {
  return asObject(content)?.kind === KIND;
}

export function readBackup(file: string, backup: Json, collector: Collector): void {
  if (Number(asText(backup.version)) > VERSION) {
    throw new ImportError(`${file} was saved by a newer Soft Focus. It will open once this site has been upgraded.`);
  }
  if (backup.version !== VERSION || !Array.isArray(backup.films) || isTooDeep(backup, DEEPEST)) {
    throw new ImportError(`${file} is a damaged backup.`);
  }
  collector.from("Backup");
  backup.films.forEach((film, index) => readFilm({ file, line: index + 1 }, asObject(film) ?? {}, collector));
  collector.reading.extras = {
    preferences: asObject(backup.preferences) ?? {},
    ledger: backup.ledger,
  };
}

function isTooDeep(value: unknown, allowed: number): boolean {
  if (!value || typeof value !== "object") return false;
  return !allowed || Object.values(value).some((inner) => isTooDeep(inner, allowed - 1));
}

function readFilm(place: Place, film: Json, collector: Collector): boolean {
  const [title, rating] = [asText(film.title), asText(film.rating).slice(0, 40)];
  const score = readScore(rating)?.score;
  if (rating && !score) return collector.skip(place, title, `“${rating}” is not a rating`);
  const entry: Entry = {
    date: readDate(asText(film.date)),
    note: typeof film.note === "string" ? film.note : undefined,
  };
  for (const mark of MARKS) if (film[mark] === true) entry[mark] = true;
  const number = (field: string): number | undefined => readNumberId(asText(film[field]));
  const name = {
    title,
    year: number("year"),
    originalTitle: asText(film.originalTitle).slice(0, 500) || undefined,
    imdbId: readImdbId(asText(film.imdbId)),
    tmdbId: number("tmdbId"),
    movielensId: number("movielensId"),
  };
  return collector.add({ ...place, name, siteId: number("siteId"), score, outOf: 5, entry, exact: true });
}
