import type { Catalogue, Film } from "../../../static/src/catalogue/types";

export function catalogueOf(rows: Partial<Film>[]): Catalogue {
  const blank = { year: null, genres: [], otherTitles: [], imdbId: null, tmdbId: null, movielensId: null };
  const films = rows.map((row, column) => ({
    ...blank,
    id: column + 1,
    column,
    title: `Film ${column}`,
    raters: 10,
    hidden: false,
    ...row,
  }));
  return { films, byId: new Map(films.map((film) => [film.id, film])), genres: [] };
}
