/** What a table's columns are, and which site wrote it. */

import { titleKey } from "./titles";
import type { Source } from "./types";

/** The headings that each column goes by, the likeliest first, without case, accents or punctuation. */
const HEADINGS = {
  title:
    "title filmtitle movietitle filmname moviename name film movie films movies titel filmtitel titre titolo titulo " +
    "tytul pelicula filme название originaltitle",
  originalTitle: "originaltitle originaltitel titreoriginal titolooriginale titulooriginal",
  year:
    "year releaseyear yearreleased yearofrelease filmyear movieyear yr jahr erscheinungsjahr annee anno ano jaar ar " +
    "rok год released releasedate",
  rating:
    "yourrating yourated myrating myscore yourscore mystars userrating personalrating rating score stars starrating " +
    "rating10 ratings grade mark points vote bewertung meinebewertung wertung sterne manote voto valutazione nota " +
    "puntuacion valoracion calificacion avaliacao cijfer beoordeling betyg ocena оценка rate note",
  imdbId: "const imdbid tconst imdbconst imdb imdburl imdblink",
  tmdbId: "tmdbid tmdb",
  movielensId: "movielensid movieid",
  address: "url",
  kind: "titletype type mediatype",
  watched: "watcheddate datewatched watchedon watchedat dateseen seenon lastwatched watched seen",
  logged: "daterated ratedat ratedon date datum fecha data created dateadded",
  note: "minireview review notes comment comments note",
  neverPublish: "neverpublish",
} as const;

export type Column = keyof typeof HEADINGS;

export interface Header {
  source: Source;
  width: number;
  positions: Partial<Record<Column, number>>;
  /** The top of the scale, if the site or the heading fixes it. */
  outOf?: number;
  /** Every row stands for a viewing, so one with no rating is a film seen. */
  isDiary: boolean;
}

/** Each site is known by headings that only it has together. */
const SITES: { source: Source; marks: string[]; outOf?: number }[] = [
  { source: "IMDb", marks: ["const"], outOf: 10 },
  { source: "MovieLens", marks: ["movieid", "imdbid", "tmdbid"], outOf: 5 },
  { source: "Criticker", marks: ["score", "filmname", "minireview"] },
  { source: "Criticker", marks: ["score", "filmname", "daterated", "url"] },
  { source: "Letterboxd", marks: ["letterboxduri"], outOf: 5 },
  { source: "Letterboxd", marks: ["imdbid", "tmdbid", "watcheddate"], outOf: 5 },
  { source: "Trakt", marks: ["traktid"], outOf: 10 },
];
const SCALE_IN_HEADING = /(?:out of|\/|[01]\s*(?:-|–|to)|[a-z(])\s*(4|5|10|20|100)\b/i;

/** The row as a header, if it names a title or an id. */
export function readHeader(cells: string[]): Header | null {
  const keys = cells.map(titleKey);
  const bare = cells.map((cell) => titleKey(cell.replace(/[([].*|(out of|\/|\d).*/i, "")));
  const site = SITES.find(({ marks }) => marks.every((mark) => keys.includes(mark)));
  const positions: Header["positions"] = {};
  for (const [column, headings] of Object.entries(HEADINGS) as [Column, string][]) {
    const places = headings.split(" ").map((key) => (keys.includes(key) ? keys : bare).indexOf(key));
    // French "Note" is a rating and English "Note" a remark, so a column serves once.
    const place = places.find((each) => each >= 0 && !Object.values(positions).includes(each));
    if (place !== undefined) positions[column] = place;
  }
  if (site?.source !== "MovieLens" && !keys.includes("movielensid")) delete positions.movielensId;
  if ((positions.title ?? positions.imdbId ?? positions.tmdbId ?? positions.address) === undefined) return null;
  const stated = positions.rating === undefined ? null : SCALE_IN_HEADING.exec(cells[positions.rating]);
  return {
    source: site?.source ?? "Spreadsheet",
    width: cells.length,
    positions,
    outOf: stated ? Number(stated[1]) : site?.outOf,
    isDiary: site?.source === "Letterboxd" && positions.watched !== undefined,
  };
}
