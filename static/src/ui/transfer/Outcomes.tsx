/** The four places in which a row can end. */

import type { ComponentChildren, JSX } from "preact";
import type { Catalogue } from "../../catalogue/types";
import type { Picks } from "../../transfer/changes";
import type { Found } from "../../transfer/preview";
import type { Skipped } from "../../transfer/types";
import { Batches } from "./Batches";
import { entryInWords, titleAndYear } from "./wording";

interface Props {
  films: Found[];
  picks: Picks;
  skipped: Skipped[];
}

const LISTED = 50;

/** As things stand after the member's picks. */
function sorted({ films, picks }: Props): Record<Found["match"]["outcome"], Found[]> {
  const groups = { matched: [] as Found[], ambiguous: [] as Found[], missing: [] as Found[] };
  for (const film of films) {
    const pick = picks.get(film.key);
    groups[pick ? "matched" : pick === null ? "missing" : film.match.outcome].push(film);
  }
  return groups;
}

export function Counts(props: Props): JSX.Element {
  const { matched, ambiguous, missing } = sorted(props);
  const counts = { Matched: matched, "To settle": ambiguous, "Not in the catalogue": missing, Skipped: props.skipped };
  return (
    <dl class="import-counts">
      {Object.entries(counts).map(([name, { length }]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="figure">{length.toLocaleString("en")}</dd>
        </div>
      ))}
    </dl>
  );
}

function Listing<Item>(props: {
  title: string;
  hint?: string;
  items: Item[];
  children: (item: Item) => [ComponentChildren, string];
}): JSX.Element | null {
  if (!props.items.length) return null;
  return (
    <details>
      <summary>{props.title}</summary>
      {props.hint && <p class="hint">{props.hint}</p>}
      <Batches class="import-list" items={props.items} size={LISTED}>
        {(item) => {
          const [name, detail] = props.children(item);
          return (
            <>
              <span>{name}</span> <span class="muted">{detail}</span>
            </>
          );
        }}
      </Batches>
    </details>
  );
}

export function Lists(props: Props & { catalogue: Catalogue }): JSX.Element {
  const { matched, missing } = sorted(props);
  const severalFiles = props.skipped.some(({ file }) => file !== props.skipped[0].file);

  function matchInWords({ key, name }: Found): ComponentChildren {
    const film = titleAndYear(props.catalogue.byId.get(props.picks.get(key) ?? Number(key))!);
    const written = titleAndYear(name);
    return [film, film.toLowerCase() !== written.toLowerCase() && <span class="hint">In the file: {written}</span>];
  }

  function placeInWords({ file, line }: Skipped): string {
    return `${/\.json$/i.test(file) ? "Item" : "Line"} ${line}${severalFiles ? ` of ${file}` : ""}`;
  }

  return (
    <div class="import-lists">
      <Listing title="Matched films" items={matched}>
        {(film) => [matchInWords(film), entryInWords(film.entry)]}
      </Listing>
      <Listing
        title="Films not in the catalogue"
        hint="These are kept among your own films, and matched when the catalogue gains them."
        items={missing}
      >
        {(film) => [titleAndYear(film.name), entryInWords(film.entry)]}
      </Listing>
      <Listing title="Skipped rows" items={props.skipped}>
        {(row) => [`${placeInWords(row)}${row.title && `: ${row.title}`}`, row.reason]}
      </Listing>
    </div>
  );
}
