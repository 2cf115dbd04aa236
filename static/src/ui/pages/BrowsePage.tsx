import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { passes } from "../../catalogue/filters";
import { listed, shelve } from "../../catalogue/listed";
import { BY_FACTS, chart, sortedBy } from "../../catalogue/orders";
import { entries } from "../../library/store";
import type { Engine } from "../engine";
import { ForecastTiles } from "../film/Tiles";
import { Choice, Failure, FilmFilters, NoMatch, SearchBox, ShowMore } from "../lists/controls";
import { chosen, pagesShown, param, useFilters } from "../lists/params";
import { Tuning } from "../lists/Tuning";
import { mentions, useSearch } from "../lists/useSearch";
import { Loading } from "../parts/Empty";
import { Page } from "../parts/Page";
import { count } from "../words";

const PAGE_SIZE = 30;
export const FACT_ORDERS = { newest: "Newest first", oldest: "Oldest first", title: "Title, A to Z" };

export function BrowsePage({ engine }: { engine: Engine }): JSX.Element {
  const { catalogue, searcher } = engine;
  const [text, filters, search] = [param("q").trim(), useFilters(), useSearch(engine)];
  const orders = { "": text ? "Best match" : "Most rated", ...FACT_ORDERS };
  const [order, limit] = [chosen("sort", orders), PAGE_SIZE * pagesShown()];
  useEffect(() => searcher.warmUp(), [searcher]);

  const ordered = useMemo(() => {
    const films = search.value?.filter((film) => !film.hidden) ?? chart(catalogue);
    return order ? sortedBy(films, BY_FACTS[order]) : films;
  }, [catalogue, search.value, order]);
  const matching = useMemo(() => ordered.filter((film) => passes(film, filters)), [ordered, filters]);
  const own = useMemo(() => {
    const added = new Map(search.value ? [...entries.peek()].filter(([, entry]) => entry.own) : []);
    return shelve(added, catalogue).filter((item) => mentions(item, text) && passes(item, filters));
  }, [search.value, filters]);
  const items = useMemo(() => [...own, ...matching.slice(0, limit).map(listed)], [own, matching, limit]);

  const searching = search.pending && !search.value;
  const addAddress = `#/add?${new URLSearchParams({ title: text })}`;
  return (
    <Page title="Browse">
      <div class="stack">
        <SearchBox label="Search by title" onFocus={() => searcher.warmUp()} />
        <Tuning names={["sort"]}>
          <FilmFilters genres={catalogue.genres} />
          <Choice label="Order" name="sort" options={orders} />
          <p class="tally" role="status">
            {searching ? "Searching…" : count(own.length + matching.length, "film")}
          </p>
        </Tuning>
      </div>
      <section class="stack loose" aria-busy={search.pending}>
        <h2 class="visually-hidden">Films</h2>
        {search.error ? (
          <Failure error={search.error} retry={search.retry} />
        ) : searching ? (
          <Loading>Looking through {count(catalogue.films.length, "film")}…</Loading>
        ) : items.length ? (
          <>
            <ForecastTiles engine={engine} items={items} />
            {matching.length > limit && <ShowMore />}
            <p class="pointer">
              <span>
                Is a film missing? <a href={addAddress}>Add it yourself</a>
              </span>
            </p>
          </>
        ) : (
          <NoMatch>
            <a class="button primary" href={addAddress}>
              Add it yourself
            </a>
          </NoMatch>
        )}
      </section>
    </Page>
  );
}
