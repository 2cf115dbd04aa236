/** The default policy. */

import { asTheyAre, type Batch, type Drawn, drawLevel, histogramOf, race, rounded } from "./batch";
import { Draw } from "./noise";

/** Withholds the share `amount` of the ratings, rare films first, and adds a decoy for each of the rest. */
export function camouflage(batch: Batch): Drawn[] {
  const { films } = batch.world.catalogue;
  const columns = batch.rated.map(({ column }) => column);
  const common = Float64Array.from(columns, (column) => films[column].raters).sort()[Math.floor(columns.length * 0.8)];
  const lean = (column: number) => Math.min(Math.max(films[column].raters / Math.max(common, 1), 0.1), 1) ** 2;
  const count = rounded(batch, (1 - batch.label.amount) * columns.length);
  const chosen = new Set(race(batch, Draw.fate, columns, columns.map(lean), count));
  const kept = batch.waiting.filter(({ column }) => chosen.has(column)).slice(0, batch.free.length);
  const seen = batch.forecast().familiarity();
  const odds = batch.free.map((column) => (lean(column) * (seen[column] + 1e-9)) / (1.01 - seen[column]));
  const own = histogramOf(batch.rated);
  const decoys = race(batch, Draw.pick, batch.free, odds, kept.length).map((column) => {
    const weights = Array.from(batch.forecast().distribution(column), (chance, level) => (own[level] ? chance : 0));
    return { column, level: drawLevel(weights, batch.noise(Draw.value, column)), real: false };
  });
  return [...asTheyAre(kept), ...decoys];
}
