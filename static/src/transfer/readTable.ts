/** Reads the CSV of any site, and spreadsheets. They differ in headings and scale alone. */

import type { Entry } from "../library/types";
import type { Collector } from "./collector";
import { dateOrder, readDate } from "./dates";
import type { Header } from "./headings";
import { kindOf } from "./kinds";
import { LONGEST_TITLE } from "./limits";
import type { Line, Table } from "./table";
import { parseTitle, splitYear } from "./titles";
import type { FilmName, Row } from "./types";
import { isNothing, readImdbId, readNumberId, readScore, readYear } from "./values";

const YES = /^(yes|y|true|x|1)$/i;

interface Dated {
  row: Row;
  watched: string;
  logged: string;
}

/** With `datesOnly`, a diary's ratings are passed over, because another file holds the current ones. */
export function readTable(
  file: string,
  { header, forEachLine }: Table,
  collector: Collector,
  datesOnly: boolean,
): void {
  collector.from(header.source);
  const unrated = meaningOfUnrated(file, header);
  const taken: Dated[] = [];
  forEachLine((line) => {
    const place = { file, line: line.number };
    const found = readLine(line, header, datesOnly);
    if (typeof found === "string") return collector.skip(place, line.cell("title"), found);
    const row = { ...place, ...found };
    if (row.score === undefined) Object.assign(row.entry, unrated);
    return collector.add(row) && taken.push({ row, watched: line.cell("watched"), logged: line.cell("logged") });
  });
  if (header.source === "Spreadsheet" && header.positions.rating === undefined && !Object.keys(unrated).length) {
    collector.reading.notices.push(`No column of ${file} looks like ratings. If one is, head it “Rating”.`);
  }
  if (header.source === "Criticker") {
    const outOf = taken.some(({ row: { score = 0 } }) => score > 10 && score <= 100) ? 100 : 10;
    for (const { row } of taken) row.outOf ??= outOf;
  }
  if (!unrated.watchlist) addDates(file, taken, collector);
}

/** Letterboxd's lists of watched and of wanted films differ only in their names. */
function meaningOfUnrated(path: string, header: Header): Entry {
  const file = path.replace(/.*[/\\]/, "");
  const isList = header.positions.rating === undefined;
  if (/(watch|wish).?list/i.test(file) && (isList || header.source === "IMDb")) return { watchlist: true };
  return header.isDiary || (isList && /watched/i.test(file)) ? { seen: true } : {};
}

/** The row, or the reason to skip it. */
function readLine(line: Line, header: Header, datesOnly: boolean): Omit<Row, "file" | "line"> | string {
  if (line.fault) return line.fault;
  // Criticker has no column of kinds, and files series and miniseries alike under one address.
  const onTelevision = line.cell("address").includes("criticker.com/tv/");
  const kindWords = onTelevision ? "Television" : line.cell("kind").slice(0, 60);
  const kind = onTelevision ? "miniseries" : kindOf(kindWords);
  if (kind === "other") return `Not a film: ${kindWords}`;
  const doubtful = kind === "miniseries" || (kind === "unknown" && header.source === "IMDb");
  if (line.cell("title").length > LONGEST_TITLE) return "Its title is too long";
  const name = readName(line, header);
  const year = line.cell("year");
  if (!name.year && !isNothing(year) && !name.imdbId && !name.tmdbId) return `“${year.slice(0, 40)}” is not a year`;
  const rating = datesOnly ? "" : line.cell("rating").slice(0, 40);
  const score = readScore(rating);
  if (!score && !isNothing(rating)) return `“${rating}” is not a rating`;
  // Where a site's scale starts above zero, zero means unrated.
  const rated = score && (score.score > 0 || header.source === "Criticker" || header.source === "Spreadsheet");
  const note = line.cell("note");
  return {
    name,
    ...(rated && { score: score.score, outOf: score.outOf ?? header.outOf }),
    entry: { ...(note && { note }), ...(YES.test(line.cell("neverPublish")) && { neverPublish: true }) },
    doubtfulKind: doubtful ? kindWords : undefined,
  };
}

function readName({ cell }: Line, header: Header): FilmName {
  const written = cell("title").replace(/\s+/g, " ");
  const dated = splitYear(written);
  const year = readYear(cell("year")) ?? dated.year;
  // A title that ends in its year is in MovieLens's form, with its other names in brackets.
  const parsed = dated.year && dated.year === year ? parseTitle(written) : { title: written, otherTitles: [] };
  const original = cell("originalTitle").slice(0, LONGEST_TITLE) || parsed.otherTitles[0];
  return {
    title: parsed.title,
    year,
    originalTitle: original === parsed.title ? undefined : original,
    imdbId: readImdbId(cell("imdbId"), header.source !== "Spreadsheet") ?? readImdbId(cell("address"), false),
    tmdbId: readNumberId(cell("tmdbId")),
    movielensId: readNumberId(cell("movielensId")),
  };
}

function addDates(file: string, taken: Dated[], collector: Collector): void {
  const order = dateOrder(taken.flatMap(({ watched, logged }) => [watched, logged]));
  let unread: string | undefined;
  for (const { row, watched, logged } of taken) {
    const date = readDate(watched, order);
    if (date) row.entry.date = date;
    row.logged = readDate(logged, order);
    const written = /\d/.test(watched) ? !date && watched : !row.logged && /\d/.test(logged) && logged;
    if (written) unread ??= `“${written.slice(0, 40)}” on line ${row.line} of ${file}`;
  }
  if (unread) {
    collector.reading.notices.push(
      `Dates that are unreadable or could mean two days, such as ${unread}, are left out. Write them as 2024-01-31 to keep them.`,
    );
  }
}
