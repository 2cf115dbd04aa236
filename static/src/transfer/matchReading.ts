import type { Matcher } from "./matcher";
import type { MatchedRow, Reading } from "./types";

/** Matches each row, with an eye on the others. */
export function matchReading(reading: Reading, matcher: Matcher): Reading<MatchedRow> {
  const skipped = [...reading.skipped];
  const rows = reading.rows.flatMap((row): MatchedRow[] => {
    const match = row.doubtfulKind
      ? matcher.matchIds({ title: "", imdbId: row.name.imdbId })
      : matcher.match(row.name, row.siteId);
    if (match) return [{ ...row, match }];
    skipped.push({ file: row.file, line: row.line, title: row.name.title, reason: `Not a film: ${row.doubtfulKind}` });
    return [];
  });
  const namesakes = namesakesAmong(rows);
  for (const row of rows) {
    if (namesakes.has(row)) row.match = { outcome: "missing", candidates: [] };
    else if (row.match.outcome === "missing") row.match.candidates = matcher.suggest(row.name);
  }
  return { ...reading, rows, skipped };
}

/**
 * Rows that would overwrite a film which the file also lists in its own right: they are a year off, or they are a
 * backup's own films, which the member kept apart.
 */
function namesakesAmong(rows: MatchedRow[]): Set<MatchedRow> {
  const filmOf = ({ match }: MatchedRow): number | undefined =>
    match.outcome === "matched" ? match.filmId : undefined;
  const isLoose = (row: MatchedRow): boolean => "yearDiffers" in row.match || Boolean(row.exact && !row.siteId);
  const listed = new Set(rows.filter((row) => !isLoose(row) && (row.name.year || row.exact)).map(filmOf));
  return new Set(rows.filter((row) => isLoose(row) && filmOf(row) && listed.has(filmOf(row))));
}
