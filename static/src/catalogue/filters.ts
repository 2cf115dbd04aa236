/** The filters that every list takes from its address. */

import type { Film } from "./types";

export interface Filters {
  genre: string;
  from: number | null;
  to: number | null;
}

export function readYear(text: string | null): number | null {
  return /^\d{4}$/.test(text?.trim() ?? "") ? Number(text) : null;
}

export function readFilters(params: URLSearchParams): Filters {
  const [from, to] = [readYear(params.get("from")), readYear(params.get("to"))];
  const reversed = from !== null && to !== null && from > to;
  return { genre: params.get("genre") ?? "", from: reversed ? to : from, to: reversed ? from : to };
}

/** A film of unknown year fails any bound on the year. */
export function passes({ genres, year }: Pick<Film, "genres" | "year">, { genre, from, to }: Filters): boolean {
  if (genre && !genres.includes(genre)) return false;
  if (from === null && to === null) return true;
  return year !== null && year >= (from ?? year) && year <= (to ?? year);
}
