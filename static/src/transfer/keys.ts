import type { FilmKey, OwnFilm } from "../library/types";
import { titleKey } from "./titles";

/** The same on every device, so that two imports of one film merge into one entry. */
export function ownKey(film: OwnFilm): FilmKey {
  if (film.imdbId) return `own:imdb:${film.imdbId}`;
  if (film.tmdbId) return `own:tmdb:${film.tmdbId}`;
  return `own:${film.year ?? ""}:${titleKey(film.title)}`;
}
