/** How genres are put to a reader. */

const TELLING = (
  "Documentary Animation Western Film-Noir Horror Sci-Fi Musical Fantasy Crime Comedy War Romance Mystery Thriller " +
  "Action Children Adventure Drama"
).split(" ");

/** Data sets list genres from A to Z, so half of all films would be "Action, Adventure". Unknown ones come last. */
export function mostTellingFirst(genres: readonly string[]): string[] {
  const rank = (genre: string): number => (TELLING.includes(genre) ? TELLING.indexOf(genre) : TELLING.length);
  return genres.toSorted((one, other) => rank(one) - rank(other));
}

const NOUNS: Record<string, string | undefined> = {
  Animation: "animation",
  Children: "children’s films",
  Comedy: "comedies",
  Documentary: "documentaries",
  Drama: "dramas",
  "Film-Noir": "film noir",
  IMAX: "IMAX films",
  Musical: "musicals",
  Mystery: "mysteries",
  Romance: "romances",
  "Sci-Fi": "science fiction",
  Thriller: "thrillers",
  Western: "westerns",
};

/** A genre as it stands in a sentence. */
export function genreInWords(genre: string): string {
  return NOUNS[genre] ?? `${genre.toLowerCase()} films`;
}
