import type { Entry } from "../../library/types";
import { starsInWords } from "../words";

export function titleAndYear({ title, year }: { title: string; year?: number | null }): string {
  return year ? `${title} (${year})` : title;
}

export function entryInWords({ rating, seen, watchlist, notInterested }: Entry): string {
  const marks = [
    rating && starsInWords(rating),
    seen && "seen",
    watchlist && "watchlist",
    notInterested && "not interested",
  ];
  return marks.filter(Boolean).join(", ");
}
