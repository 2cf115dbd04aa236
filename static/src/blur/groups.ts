/** Rows leave the server only in groups, so that a removal does not say which row it was for. */

import { type Edition, type Row, rowsOf, withRows } from "./ledger";
import { Draw, type Noise } from "./noise";

const GROUP_ROWS = 10;
/** Fifteen rows make groups of seven and eight. Anything smaller is dealt again with the next batch. */
const FEWEST_ROWS = 7;

/**
 * The edition with a batch added, dealt into groups of about ten with real and false rows spread evenly.
 * A batch too small for a group of its own is dealt together with the smallest group there is.
 */
export function dealtIn(edition: Edition, batch: Row[], noise: Noise): Edition {
  const rows = rowsOf(edition);
  const sizes = new Map<number, number>();
  for (const { group, until } of rows) if (!until) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const [smallest, size] = [...sizes].sort((a, b) => a[1] - b[1] || a[0] - b[0])[0] ?? [];
  const joins = (row: Row) => !row.until && row.group === smallest && Math.min(batch.length, size) < FEWEST_ROWS;

  const pool = [...batch, ...rows.filter(joins)];
  pool.sort((a, b) => Number(a.real) - Number(b.real) || noise(Draw.deal, a.filmId) - noise(Draw.deal, b.filmId));
  const count = Math.max(1, Math.round(pool.length / GROUP_ROWS));
  const first = rows.reduce((last, row) => Math.max(last, row.group), 0) + 1;
  const dealt = pool.map((row, turn) => ({ ...row, group: first + (turn % count) }));
  return withRows(edition, [...rows.filter((row) => !joins(row)), ...dealt]);
}
