/**
 * A library as values with stamps, so that any two copies merge to the same result in any order.
 *
 * An edit is stamped above the value that it replaces, whatever the clock says; the clock only settles edits that
 * did not see each other. A deletion keeps the stamp of the value that it removes, so it beats that value and loses
 * to an edit made elsewhere meanwhile.
 */

export type Field = readonly [stamp: number, value: unknown] | readonly [deletedStamp: number];
export type Fields = Readonly<Record<string, Field>>;

/** By film key, or one of the two keys below. */
export type Records = ReadonlyMap<string, Fields>;
export const PREFERENCES = "@preferences";
export const LEDGER = "@ledger";

/** Stamped anew by every edit of their film: a rating that outlives a deletion keeps its name and stays unpublished. */
const COMPANIONS = ["own", "neverPublish"];

export function isFilm(key: string): boolean {
  return key !== PREFERENCES && key !== LEDGER;
}

export function sameValue(first: unknown, second: unknown): boolean {
  return first === second || JSON.stringify(first) === JSON.stringify(second);
}

function beats(field: Field, rival: Field | undefined): boolean {
  if (!rival) return true;
  if (field[0] !== rival[0]) return field[0] > rival[0];
  if (field.length !== rival.length) return field.length < rival.length;
  return field[1] !== rival[1] && JSON.stringify(field[1]) > JSON.stringify(rival[1]);
}

/** `held` with every field of `offered` that beats its own, or `held` itself if none does. */
export function mergeFields(held: Fields | undefined, offered: Fields): Fields {
  if (!held) return offered;
  const winners = Object.entries(offered).filter(([name, field]) => beats(field, held[name]));
  return winners.length ? { ...held, ...Object.fromEntries(winners) } : held;
}

/** The records of `held` that merging `offered` would change, as they would become. */
export function gains(held: Records, offered: Records): Records {
  const gained = new Map<string, Fields>();
  for (const [key, fields] of offered) {
    const merged = mergeFields(held.get(key), fields);
    if (merged !== held.get(key)) gained.set(key, merged);
  }
  return gained;
}

export function valuesOf(fields: Fields = {}): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(fields)) if (field.length === 2) values[name] = field[1];
  return values;
}

/**
 * The fields that make `held` take `values`. A value of `undefined` is deleted, and `null` deletes them all.
 * `when` is the time, or the record whose stamps the values keep.
 */
export function stampEdit(held: Fields = {}, values: object | null, when: number | Fields): Fields {
  const before = valuesOf(held);
  const wanted = values ? Object.entries(values) : Object.keys(before).map((name) => [name, undefined] as const);
  const changed = new Map<string, unknown>(wanted.filter(([name, value]) => !sameValue(before[name], value)));
  if ([...changed.values()].some((value) => value !== undefined)) {
    for (const name of COMPANIONS) if (name in before && !changed.has(name)) changed.set(name, before[name]);
  }
  const edit: Record<string, Field> = {};
  for (const [name, value] of changed) {
    const stamp = held[name]?.[0] ?? 0;
    const wantedStamp = typeof when === "number" ? when : (when[name]?.[0] ?? 0);
    edit[name] = value === undefined ? [stamp] : [Math.max(wantedStamp, stamp + 1), value];
  }
  return edit;
}
