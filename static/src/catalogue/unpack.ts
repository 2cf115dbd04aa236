import type { Catalogue, CatalogueFile, Film } from "./types";

export function unpackCatalogue(file: CatalogueFile): Catalogue {
  if (file.format !== 1) throw new Error("This site has been upgraded. Reload the page to go on.");
  const hidden = new Set(file.hiddenIds);
  const films = file.ids.map((id, column): Film => ({
    id,
    column,
    title: file.titles[column],
    year: file.years[column] || null,
    genres: file.genres[column].map((position) => file.genreNames[position]),
    otherTitles: file.otherTitles[column],
    imdbId: file.imdbIds[column] || null,
    tmdbId: file.tmdbIds[column] || null,
    movielensId: file.movielensIds[column] || null,
    raters: file.raters[column],
    hidden: hidden.has(id),
  }));
  const byId = new Map(films.map((film) => [film.id, film]));
  for (const [oldId, newId] of file.aliases) {
    const film = byId.get(newId);
    if (film) byId.set(oldId, film);
  }
  return { films, byId, genres: file.genreNames };
}
