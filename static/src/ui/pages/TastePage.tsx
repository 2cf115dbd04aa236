import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { shelve } from "../../catalogue/listed";
import { type Disagreement, type Group, type Portrait, portray } from "../../catalogue/portrait";
import { entries } from "../../library/store";
import type { Engine } from "../engine";
import { Track } from "../film/Bars";
import { CoverLink, Heading } from "../film/Heading";
import { Histogram } from "../film/Histogram";
import { halves } from "../words";
import { MyFilmsFrame } from "./MyFilmsFrame";

const MOST_GENRES = 10;

interface GroupsProps {
  title: string;
  groups: Group[];
  /** The label of a group, and the filters that list its films. */
  describe: (name: string) => [string, Record<string, string>];
}

function Groups({ title, groups, describe }: GroupsProps): JSX.Element {
  const most = Math.max(...groups.map((group) => group.count));
  return (
    <section class="section">
      <h2>{title}s</h2>
      <table class="groups">
        <thead>
          <tr>
            <th scope="col">{title}</th>
            <th scope="col">Films</th>
            <th scope="col" class="number">
              Average
            </th>
          </tr>
        </thead>
        <tbody>
          {groups.map(({ name, count, mean }) => {
            const [label, filters] = describe(name);
            return (
              <tr key={name}>
                <th scope="row">
                  <a href={`#/my-films?${new URLSearchParams({ show: "rated", ...filters })}`}>{label}</a>
                </th>
                <td>
                  <span class="group-count">
                    {count.toLocaleString("en")} <Track share={count / most} />
                  </span>
                </td>
                <td class="number">{mean.toFixed(1)}&nbsp;★</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

function Disagreements({ title, films }: { title: string; films: Disagreement[] }): JSX.Element {
  return (
    <section class="section">
      <h2>{title}</h2>
      {!films.length && <p class="muted">None so far.</p>}
      <ul class="disagreements">
        {films.map(({ item, mine, everyone }) => (
          <li key={item.key}>
            <CoverLink item={item} />
            <Heading item={item} genres={1} />
            <p>
              <strong>You {halves(mine)}</strong> <span class="muted">Everyone {everyone.toFixed(1)}</span>
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Headlines({ count, mean, generosity }: Portrait): JSX.Element {
  const figures = [
    [count.toLocaleString("en"), count === 1 ? "film rated" : "films rated"],
    [mean.toFixed(1), "stars on average"],
  ];
  if (generosity !== null) {
    const kinder = Math.round(generosity * 10) >= 0;
    figures.push([`${kinder ? "+" : "−"}${Math.abs(generosity).toFixed(1)}`, "stars against everyone else"]);
  }
  return (
    <ul class="headlines">
      {figures.map(([figure, meaning]) => (
        <li key={meaning}>
          <span class="figure">{figure}</span> {meaning}
        </li>
      ))}
    </ul>
  );
}

export function TastePage({ engine }: { engine: Engine }): JSX.Element {
  const portrait = useMemo(
    () => portray(shelve(entries.value, engine.catalogue), (film) => engine.meanOf(film)),
    [entries.value, engine],
  );
  return (
    <MyFilmsFrame title="My taste" empty={!portrait}>
      {portrait && (
        <div class="portrait">
          <Headlines {...portrait} />
          <Histogram label="How many films you gave each rating" values={portrait.histogram} format={String} />
          <Groups
            title="Genre"
            groups={portrait.genres.slice(0, MOST_GENRES)}
            describe={(genre) => [genre, { genre }]}
          />
          <Groups
            title="Decade"
            groups={portrait.decades}
            describe={(from) => [`${from}s`, { from, to: `${Number(from) + 9}` }]}
          />
          <Disagreements title="You like these more than most" films={portrait.above} />
          <Disagreements title="You like these less than most" films={portrait.below} />
        </div>
      )}
    </MyFilmsFrame>
  );
}
