import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Listed } from "../../catalogue/listed";
import { change } from "../../library/store";
import type { Entry } from "../../library/types";
import { setNeverPublish } from "./marks";
import { useEntry } from "./useEntry";

const LONGEST_NOTE = 10_000;
const EARLIEST_DATE = "1890-01-01";

/** In the member's own time zone. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The private part of an entry. Every keystroke is kept, so there is nothing to save and nothing to lose. */
export function Diary({ item }: { item: Listed }): JSX.Element {
  const { date = "", note = "", neverPublish } = useEntry(item.key);
  const [dateProblem, setDateProblem] = useState(false);
  const dateInput = useRef<HTMLInputElement>(null);
  const write = (fields: Partial<Entry>): unknown => change([[item.key, fields]]);

  // Left to itself while in use: a date passes through years such as 0002 as it is typed.
  useEffect(() => {
    if (dateInput.current && dateInput.current !== document.activeElement) dateInput.current.value = date;
    setDateProblem(false);
  }, [date]);

  function typeDate({ value, validity }: HTMLInputElement): void {
    if (!validity.valid) return;
    setDateProblem(false);
    write({ date: value || undefined });
  }

  return (
    <section class="section">
      <h2>Your diary</h2>
      <div class="field">
        <label for="watched">Watched on</label>
        <div class="diary-date">
          <input
            id="watched"
            ref={dateInput}
            type="date"
            min={EARLIEST_DATE}
            max={today()}
            aria-invalid={dateProblem}
            onInput={(event) => typeDate(event.currentTarget)}
            onBlur={(event) => setDateProblem(!event.currentTarget.validity.valid)}
          />
          <button type="button" class="button" onClick={() => write({ date: today() })}>
            Today
          </button>
        </div>
        {/* Its line is kept free, or the message would move the control that is being clicked. */}
        <p class="field-error reserved" role="alert">
          {dateProblem && "Not kept: give a whole date, up to today."}
        </p>
      </div>
      <label class="field">
        <span>Private note</span>
        <textarea
          rows={4}
          maxLength={LONGEST_NOTE}
          placeholder="Kept as you type. Only you can read it."
          value={note}
          onInput={(event) => write({ note: event.currentTarget.value || undefined })}
        />
      </label>
      <label class="check">
        <input
          type="checkbox"
          checked={Boolean(neverPublish)}
          onChange={(event) => setNeverPublish(item, event.currentTarget.checked)}
        />
        <span>
          Never publish my rating of this film
          <span class="hint">It still shapes the odds that are worked out on your device.</span>
        </span>
      </label>
    </section>
  );
}
