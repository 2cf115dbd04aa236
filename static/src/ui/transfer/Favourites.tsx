import type { JSX } from "preact";
import type { Catalogue } from "../../catalogue/types";
import type { Found } from "../../transfer/preview";
import { Cover } from "../covers/Cover";

const SHOWN = 6;

/** The covers of the best-rated matches, by which a member knows the file for their own. */
export function Favourites({ films, catalogue }: { films: Found[]; catalogue: Catalogue }): JSX.Element | null {
  const rated = films.flatMap(({ match, entry: { rating } }) =>
    match.outcome === "matched" && rating ? [{ film: catalogue.byId.get(match.filmId)!, rating }] : [],
  );
  if (rated.length < SHOWN) return null;
  const best = rated.sort((one, other) => other.rating - one.rating || other.film.raters - one.film.raters);
  return (
    <div class="import-covers">
      {best.slice(0, SHOWN).map(({ film }) => (
        <Cover key={film.id} film={film} />
      ))}
    </div>
  );
}
