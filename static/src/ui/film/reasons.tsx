/** What a forecast rests on, in words. */

import type { JSX } from "preact";
import type { Film } from "../../catalogue/types";
import type { Forecast } from "../engine";
import { count, halves } from "../words";
import { filmAddress } from "./Heading";
import { useEntry } from "./useEntry";

/** How many letters of titles fit in a card's two lines. */
const ROOM_FOR_TITLES = 52;

export function grounds({ basis, support, method }: Forecast): string {
  if (basis === "nothing") return "A guess: this site has no ratings yet";
  if (method === "neighbours") {
    if (basis === "neighbours" && support) return `From ${count(support, "neighbour")}`;
    if (basis === "prior") return "A guess: you have no neighbours yet";
    return basis === "neighbours" ? "From everyone: no neighbour has rated it" : "From everyone’s ratings";
  }
  if (basis === "facts")
    return `From its genre and year: ${support ? `only ${count(support, "rating")}` : "no ratings"}`;
  return basis === "taste"
    ? `From your taste and ${count(support, "other viewer")}`
    : `From everyone: ${count(support, "rating")}`;
}

function Reason({ film }: { film: Film }): JSX.Element {
  const { rating } = useEntry(`${film.id}`);
  return (
    <>
      <a href={filmAddress(`${film.id}`)}>{film.title}</a>
      {rating && <span class="reason-stars">&nbsp;{halves(rating)}★</span>}
    </>
  );
}

/** Always takes its room, so that a card keeps its height when reasons come and go. */
export function Because({ forecast }: { forecast: Forecast }): JSX.Element {
  // The neighbours never saw the true ratings, so those are not their reasons.
  const [first, next] = forecast.method === "taste" ? forecast.because : [];
  const second = next && first.title.length + next.title.length <= ROOM_FOR_TITLES ? next : undefined;
  return (
    <p class="because">
      {first && (
        <>
          Because you rated <Reason film={first} />
          {second && " and "}
          {second && <Reason film={second} />}
        </>
      )}
    </p>
  );
}
