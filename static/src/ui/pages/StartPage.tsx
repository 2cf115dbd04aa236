import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { account } from "../../account/session";
import { isSettled, listed } from "../../catalogue/listed";
import { chart } from "../../catalogue/orders";
import { chooseStarters } from "../../catalogue/starters";
import { entries } from "../../library/store";
import { Cover } from "../covers/Cover";
import type { Engine } from "../engine";
import { Track } from "../film/Bars";
import { Tiles } from "../film/Tiles";
import { ShowMore } from "../lists/controls";
import { pagesShown } from "../lists/params";
import { Icon } from "../parts/Icon";
import { Page } from "../parts/Page";
import { useAnswer } from "../useAnswer";
import { count } from "../words";

const PAGE_SIZE = 24;
const GOOD_START = 10;

/** Stays in view, and shows the best three films change with each rating. */
function Progress({ engine }: { engine: Engine }): JSX.Element {
  const rated = engine.rated.value;
  const allowed = useMemo(() => Uint8Array.from(engine.catalogue.films, (film) => Number(!film.hidden)), [engine]);
  const best = useAnswer(
    () => engine.rank({ query: "excellent", alpha: 1, method: "taste", allowed, limit: 3 }),
    [engine, rated],
  );
  const advice =
    rated.length < GOOD_START ? `${GOOD_START - rated.length} more for a good start` : "That is a good start";
  return (
    <div class="progress-bar">
      <div class="progress-words">
        <p>
          <strong>{count(rated.length, "film")} rated</strong>{" "}
          <span class="muted">{rated.length ? advice : "Ten make a good start"}</span>
        </p>
        <Track share={Math.min(rated.length / GOOD_START, 1)} />
      </div>
      {rated.length > 0 && best.value && (
        <div class="progress-covers">
          <p>
            Top pick so far <cite>{best.value[0]?.film.title}</cite>
          </p>
          {best.value.map(({ film }) => (
            <Cover key={film.id} film={film} />
          ))}
        </div>
      )}
      <a class={`button ${rated.length ? "primary" : ""}`} href="#/for-you">
        See my picks
      </a>
    </div>
  );
}

/** The first visit: well-known films to rate. */
export function StartPage({ engine }: { engine: Engine }): JSX.Element {
  const limit = PAGE_SIZE * pagesShown();
  // Chosen from what was unrated on arrival, so that a film stays put when it is rated.
  const unrated = useMemo(
    () => chart(engine.catalogue).filter((film) => !isSettled(entries.peek().get(`${film.id}`))),
    [engine],
  );
  const items = useMemo(() => chooseStarters(unrated, limit).map(listed), [unrated, limit]);
  return (
    <Page
      title="Welcome"
      heading={
        <>
          How likely are you to <em>love it?</em>
        </>
      }
      lede="Rate a few films that you have seen, the bad ones too. Soft Focus gives you the odds on all the rest."
    >
      <ul class="ways-in">
        <li>
          <Icon name="lock" />
          <span>
            Worked out on this device{!account.value && ", with no account"}. <a href="#/privacy">What stays private</a>
          </span>
        </li>
        <li>
          <Icon name="upload" />
          <span>
            On Letterboxd or IMDb? <a href="#/import">Import your ratings</a>
          </span>
        </li>
        <li>
          <Icon name="search" />
          <a href="#/browse">Search for a favourite</a>
        </li>
      </ul>
      <section class="section start">
        <h2 class="visually-hidden">Films to rate</h2>
        <Progress engine={engine} />
        <Tiles items={items} />
        {items.length === limit && <ShowMore>Show more films</ShowMore>}
      </section>
    </Page>
  );
}
