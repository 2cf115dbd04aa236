import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { account } from "../../account/session";
import { passes } from "../../catalogue/filters";
import { isSettled } from "../../catalogue/listed";
import { entries } from "../../library/store";
import { published } from "../../publishing/state";
import type { Method } from "../../scoring/client";
import type { Engine, Forecast } from "../engine";
import { settledStamp } from "../film/Card";
import { QUERY_NAMES, QUERY_RANGES, QUERY_VERBS } from "../film/queries";
import { Failure, FilmFilters, NoMatch, ShowMore, useDraft } from "../lists/controls";
import { chosen, isNarrowed, pagesShown, param, refine, useFilters } from "../lists/params";
import { Ranking } from "../lists/Ranking";
import { QueryPills, Tuning } from "../lists/Tuning";
import { Empty, Loading } from "../parts/Empty";
import { Notice } from "../parts/Notice";
import { Page } from "../parts/Page";
import { Pills } from "../parts/Pills";
import { useAnswer } from "../useAnswer";
import { count } from "../words";
import { PrivacyPointer } from "./PrivacyPointer";

const PAGE_SIZE = 20;
const METHODS: Record<Method, string> = { taste: "My taste", neighbours: "Neighbours" };

/** From 0, familiar, to 100. */
function adventureOf(text: string): number {
  return Math.min(Math.max(Number(text) || 0, 0), 100);
}

function AdventureSlider(): JSX.Element {
  const draft = useDraft("adventure");
  const value = adventureOf(draft.value);
  return (
    <label class="field adventure">
      <span>
        Familiar <span class="visually-hidden">to</span> <span>Adventurous</span>
      </span>
      <input
        type="range"
        min={0}
        max={100}
        step={5}
        aria-valuetext={`${value}% adventurous`}
        {...draft}
        value={value}
      />
    </label>
  );
}

function NeighboursNotice({ basis }: Forecast): JSX.Element {
  if (basis === "neighbours") {
    return (
      <Notice>Your neighbours are the people most like your blurred profile, which is all that the server has.</Notice>
    );
  }
  if (published.value) {
    return (
      <Notice>This shows everyone’s ratings, as nobody has enough in common with your blurred profile yet.</Notice>
    );
  }
  return (
    <Notice>
      You have no published profile, so this shows everyone’s ratings.{" "}
      {account.value ? (
        <a href="#/privacy">Choose what to publish</a>
      ) : (
        <a href="#/privacy">See how publishing works</a>
      )}
    </Notice>
  );
}

export function ForYouPage({ engine }: { engine: Engine }): JSX.Element {
  const { catalogue } = engine;
  const [query, method, filters] = [chosen("query", QUERY_NAMES), chosen("method", METHODS), useFilters()];
  const alpha = 1 - adventureOf(param("adventure")) / 100;
  const limit = 1 + PAGE_SIZE * pagesShown();
  const offered = useMemo(
    () => Uint8Array.from(catalogue.films, (film) => Number(!film.hidden && passes(film, filters))),
    [catalogue, filters],
  );

  const answer = useAnswer(async () => {
    const allowed = offered.slice();
    for (const [key, entry] of entries.peek()) {
      const film = isSettled(entry) && catalogue.byId.get(Number(key));
      if (film) allowed[film.column] = 0;
    }
    const forecasts = await engine.rank({ query, alpha, method, allowed, limit });
    return { forecasts, query, method, limit, question: JSON.stringify([query, alpha, method, filters]) };
  }, [engine, query, alpha, method, offered, limit, entries.value]);

  const ranking = answer.value?.method === method ? answer.value : undefined;
  const first = ranking?.forecasts[0];
  const rated = engine.rated.value.length;
  const source = rated ? `from your ${count(rated, "rating")}` : "from everyone’s ratings, until you add your own";
  const crowd = first && first.basis !== "neighbours" ? "from everyone’s ratings" : "from your neighbours’ ratings";
  const lede = `The chance that you give each one ${QUERY_RANGES[query]}, ${method === "taste" ? source : crowd}.`;

  return (
    <Page
      title="For you"
      heading={
        <>
          Films you might <em>{QUERY_VERBS[query]}</em>
        </>
      }
      lede={
        <span class="steady-lede">
          {lede} {method === "taste" && rated < 10 && <a href="#/start">Rate {rated ? "some more" : "a few films"}</a>}
        </span>
      }
    >
      <div class="stack">
        <QueryPills />
        <Tuning names={["method", "adventure"]}>
          <AdventureSlider />
          <Pills
            legend="Answer from"
            options={METHODS}
            value={method}
            onChange={(value) => refine({ method: value === "taste" ? "" : value })}
          />
          <FilmFilters genres={catalogue.genres} />
          <p class="order-note">
            {alpha
              ? "Familiar films get a head start, so the chances need not fall in order."
              : "In order of the chance alone, however little known the film."}
          </p>
        </Tuning>
        {first && method === "neighbours" && <NeighboursNotice {...first} />}
        {answer.error && <Failure error={answer.error} retry={answer.retry} />}
      </div>
      <section class="stack loose" aria-busy={answer.pending}>
        <h2 class="visually-hidden">Recommendations</h2>
        {!ranking && !answer.error && <Loading>Working out your odds…</Loading>}
        {ranking && <Ranking {...ranking} stampOf={settledStamp} lead />}
        {ranking?.forecasts.length === ranking?.limit && first && <ShowMore />}
        {ranking && !first && (isNarrowed() ? <NoMatch /> : <Empty title="You have been through every film here" />)}
      </section>
      <PrivacyPointer />
    </Page>
  );
}
