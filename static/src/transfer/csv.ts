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
  const rows = namedEntries(entries, catalogue)
    .filter(({ entry }) => entry.rating || entry.seen)
    .map(({ name, entry }) => [
      name.title,
      name.year,
      name.imdbId && imdbText(name.imdbId),
      name.tmdbId,
      entry.rating,
      entry.date,
    ]);
  // Where the list separator is a semicolon or a tab, quotes keep what follows one from becoming a cell.
  const quotes = (cell: unknown): boolean => /[;\t]/.test(String(cell));
  return `${Papa.unparse([FIELDS, ...rows], { escapeFormulae: FORMULA, quotes })}\r\n`;
}
