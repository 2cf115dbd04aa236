import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Ledger } from "../../blur/ledger";
import { type Band, ownFigures, THRESHOLDS } from "../../blur/metrics";
import type { World } from "../../blur/world";
import { entries } from "../../library/store";
import { halves } from "../words";

/** The guesser's threshold, in stars. */
const THRESHOLD = 1;

function Bands({ bands }: { bands: Band[] }): JSX.Element {
  const most = Math.max(...bands.map((band) => band.real + band.false));
  return (
    <table class="bands">
      <thead>
        <tr>
          <th scope="col">Stars from the prediction</th>
          <th scope="col">Ratings, real and false</th>
        </tr>
      </thead>
      <tbody>
        {bands.map((band) => (
          <tr key={band.start}>
            <th scope="row">
              {halves(band.start) || 0} to {halves(band.start + 0.5)}
            </th>
            <td>
              <span class="strip" aria-hidden="true">
                <span class="swatch real" style={{ width: `${(100 * band.real) / most}%` }} />
                <span class="swatch false" style={{ width: `${(100 * band.false) / most}%` }} />
              </span>
              <span class="small">
                {band.real} real, {band.false} false
              </span>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The member's own obscurity and evenly-adding. The server could not work these out. */
export function OwnFigures({ ledger, world }: { ledger: Ledger; world: World }): JSX.Element | null {
  const figures = useMemo(() => ownFigures(ledger, entries.value, world), [ledger, entries.value, world]);
  if (!figures.bands.some((band) => band.false)) return null;
  const obscurity = figures.obscurity[THRESHOLDS.indexOf(THRESHOLD)];
  return (
    <section class="section stack">
      <h2>Your own figures</h2>
      <p class="prose">
        Worked out on this device. They play a simple guesser, who calls a rating real when it lies within one star of
        what your other ratings predict. A trained program does better than this guesser.
      </p>
      <div class="columns">
        <div class="stack tight">
          <p class="figure">{obscurity === null ? "–" : `${obscurity.toFixed(1)}×`}</p>
          <h3>Degree of obscurity</h3>
          <p class="hint">
            {obscurity === null
              ? "Undefined: the guesser makes no mistake on your true ratings, so there is nothing to compare with."
              : "The guesser’s mistakes on your profile, against those on your true ratings. Above 1, blurring adds to them."}
          </p>
        </div>
        <div class="stack tight">
          <p class="figure">{figures.evenlyAdding?.toFixed(1) ?? "–"}</p>
          <h3>Evenly-adding</h3>
          <p class="hint">
            {figures.evenlyAdding === null
              ? "Undefined: the share of false ratings is the same at every distance."
              : "How evenly your false ratings spread from predictable to surprising. Higher hides them better."}
          </p>
        </div>
      </div>
      <details>
        <summary>Your ratings, from predictable to surprising</summary>
        <Bands bands={figures.bands} />
      </details>
    </section>
  );
}
