/** The CSV that Letterboxd and this site both import. */

import Papa from "papaparse";
import type { Catalogue } from "../catalogue/types";
import type { Entries } from "../library/types";
import { namedEntries } from "./entries";
import { imdbText } from "./values";

const FIELDS = ["Title", "Year", "imdbID", "tmdbID", "Rating", "WatchedDate"];
/** A spreadsheet runs a cell that starts so, unless an apostrophe comes first. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** The films rated or seen. Letterboxd marks every row as watched, so the watchlist stays out. */
export function writeCsv(entries: Entries, catalogue: Catalogue): string {
  const films = namedEntries(entries, catalogue).filter(({ entry }) => entry.rating || entry.seen);
  // Without the mark, importing or pushing the file would publish what the member had forbidden.
  const fields = films.some(({ entry }) => entry.neverPublish) ? [...FIELDS, "NeverPublish"] : FIELDS;
  const rows = films.map(({ name, entry }) =>
    [
      name.title,
      name.year,
      name.imdbId && imdbText(name.imdbId),
      name.tmdbId,
      entry.rating,
      entry.date,
      entry.neverPublish && "yes",
    ].slice(0, fields.length),
  );
  // Where the list separator is a semicolon or a tab, quotes keep what follows one from becoming a cell.
  const quotes = (cell: unknown): boolean => /[;\t]/.test(String(cell));
  return `${Papa.unparse([fields, ...rows], { escapeFormulae: FORMULA, quotes })}\r\n`;
}
