/** What a file would do, before anything is saved. */

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Catalogue } from "../../catalogue/types";
import { entries } from "../../library/store";
import { earlierPicks, planImport } from "../../transfer/changes";
import { preview, proposeChoices, unscaledScores } from "../../transfer/preview";
import type { MatchedRow, Reading } from "../../transfer/types";
import { Notice } from "../parts/Notice";
import { Pills } from "../parts/Pills";
import { count } from "../words";
import { Favourites } from "./Favourites";
import { useFocusOnArrival } from "./focus";
import { Counts, Lists } from "./Outcomes";
import { ScaleQuestion, UnratedQuestion } from "./questions";
import { bringsExtras, save, type Saving } from "./save";
import { Settle } from "./Settle";

interface Props {
  reading: Reading<MatchedRow>;
  catalogue: Catalogue;
  onSaved: (saving: Saving) => void;
  onCancel: () => void;
}

const SOURCE_WORDS: Record<string, string> = { Spreadsheet: "your spreadsheet", Backup: "your backup" };

export function Review({ reading, catalogue, onSaved, onCancel }: Props): JSX.Element {
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  const [choices, setChoices] = useState(() => proposeChoices(reading));
  const [ownPicks, setOwnPicks] = useState(new Map<string, number | null>());
  const [replace, setReplace] = useState(Boolean(reading.extras));
  const held = entries.value;
  const scores = useMemo(() => unscaledScores(reading.rows), [reading]);
  const { films, skipped } = useMemo(() => preview(reading, choices), [reading, choices]);
  const picks = useMemo(() => new Map([...earlierPicks(films, held), ...ownPicks]), [films, held, ownPicks]);
  const plan = useMemo(() => planImport(films, picks, held, replace), [films, picks, held, replace]);
  const changed = [...plan.changes.values()].filter(Boolean).length;
  const worthSaving = plan.changes.size > 0 || bringsExtras(reading, catalogue);
  const settling = {
    films,
    picks,
    catalogue,
    onPick: (key: string, id: number | null) => setOwnPicks(new Map(ownPicks).set(key, id)),
  };

  return (
    <>
      <section class="section">
        <h2 ref={heading} tabIndex={-1}>
          {count(films.length, "film")} from{" "}
          {reading.sources.map((source) => SOURCE_WORDS[source] ?? source).join(" and ")}
        </h2>
        <Favourites films={films} catalogue={catalogue} />
        <Counts films={films} picks={picks} skipped={skipped} />
        {!films.length && !skipped.length && !worthSaving && <Notice>The file lists no films.</Notice>}
        {reading.notices.map((notice) => (
          <Notice key={notice} kind="warning">
            {notice}
          </Notice>
        ))}
        {scores.length > 0 && <ScaleQuestion scores={scores} choices={choices} onChange={setChoices} />}
        <UnratedQuestion rows={reading.rows} choices={choices} onChange={setChoices} />
        {plan.differing > 0 && (
          <Pills
            legend={`You have rated ${count(plan.differing, "of these films", "of these films")} differently here`}
            options={{ keep: "Keep my ratings", replace: "Use the file’s" }}
            value={replace ? "replace" : "keep"}
            onChange={(value) => setReplace(value === "replace")}
          />
        )}
        <Lists films={films} picks={picks} skipped={skipped} catalogue={catalogue} />
        {!worthSaving && films.length > 0 && <Notice>You have all of this already. There is nothing to save.</Notice>}
      </section>
      <Settle outcome="ambiguous" {...settling} />
      <Settle outcome="missing" {...settling} />
      <div class="row review-actions">
        {worthSaving && (
          <button type="button" class="button primary" onClick={() => onSaved(save(plan, reading, catalogue))}>
            {changed ? `Save ${count(changed, "film")}` : "Restore settings"}
            {scores.length > 0 && `, rated out of ${choices.outOf}`}
          </button>
        )}
        <button type="button" class="button" onClick={onCancel}>
          {worthSaving ? "Cancel" : "Choose another file"}
        </button>
      </div>
    </>
  );
}
