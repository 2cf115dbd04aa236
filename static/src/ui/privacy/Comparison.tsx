import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { libraryOf } from "../../blur/library";
import type { Profile } from "../../blur/profiles";
import type { World } from "../../blur/world";
import { entries } from "../../library/store";
import type { Entries } from "../../library/types";
import { count, halves, starsInWords } from "../words";

const PAGE = 100;
const FATES = { true: "as rated", changed: "changed", decoy: "decoy", kept: "held back" };

interface Line {
  filmId: number;
  title: string;
  year?: number | null;
  rated?: number;
  sent?: number;
  fate: keyof typeof FATES;
}

function linesOf(profile: Profile | null, current: Entries, world: World): Line[] {
  const { films, byId } = world.catalogue;
  const { stars } = libraryOf(current, world);
  const unsent = new Map(stars);
  const lines = (profile?.ratings ?? []).map(({ film: filmId, rating: sent }): Line => {
    const film = byId.get(filmId);
    const rated = film && stars.get(film.column);
    if (film) unsent.delete(film.column);
    const fate = rated === undefined ? "decoy" : rated === sent ? "true" : "changed";
    return { filmId, title: film?.title ?? `Film ${filmId}`, year: film?.year, rated, sent, fate };
  });
  for (const [column, rated] of unsent) {
    const { id, title, year } = films[column];
    lines.push({ filmId: id, title, year, rated, fate: "kept" });
  }
  const { compare } = new Intl.Collator("en");
  return lines.sort((a, b) => compare(a.title, b.title));
}

function Rating({ stars }: { stars?: number }): JSX.Element {
  return (
    <span class={stars ? "given" : "muted"} role="img" aria-label={stars ? starsInWords(stars) : "nothing"}>
      {stars ? halves(stars) : "–"}
    </span>
  );
}

/** The member's true ratings beside a profile. Only this page can say which rows are false. */
export function Comparison(props: { profile: Profile | null; world: World; heading: string }): JSX.Element {
  const { profile, world, heading } = props;
  const [shown, setShown] = useState(PAGE);
  const lines = useMemo(() => linesOf(profile, entries.value, world), [profile, entries.value, world]);
  const total = (fate: Line["fate"]): number => lines.filter((line) => line.fate === fate).length;
  const parts = [
    `${total("true").toLocaleString("en")} as you rated`,
    total("changed") && `${total("changed").toLocaleString("en")} with another rating`,
    total("decoy") && count(total("decoy"), "decoy"),
  ];
  return (
    <div class="stack tight">
      <p>
        <strong>{count(profile?.ratings.length ?? 0, "row")}</strong>: {parts.filter(Boolean).join(", ")}.{" "}
        {total("kept") > 0 && `${count(total("kept"), "rating is", "ratings are")} held back. `}
        {total("changed") + total("decoy") > 0 && "The server is not told which rows are which."}
      </p>
      <div class="table-scroll comparison" tabIndex={0} role="region" aria-label={heading}>
        <table>
          <thead>
            <tr>
              <th scope="col">Film</th>
              <th scope="col">What you rated</th>
              <th scope="col">{heading}</th>
            </tr>
          </thead>
          <tbody>
            {lines.slice(0, shown).map((line) => (
              <tr key={line.filmId} data-film={line.filmId} data-sent={line.sent}>
                <th scope="row">
                  {line.title} <span class="muted">{line.year}</span>
                </th>
                <td>
                  <Rating stars={line.rated} />
                </td>
                <td>
                  <Rating stars={line.sent} /> <span class="fate">{FATES[line.fate]}</span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        {lines.length > shown && (
          <button type="button" class="button quiet small" onClick={() => setShown(shown * 4)}>
            Show more ({count(lines.length - shown, "film")} left)
          </button>
        )}
      </div>
    </div>
  );
}
