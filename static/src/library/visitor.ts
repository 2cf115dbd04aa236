/** What was rated on this device with nobody signed in. */

import { Library } from "./library";
import type { Fields, Records } from "./records";
import { VISITOR } from "./store";

export async function countVisitorFilms(): Promise<number> {
  const visitor = await new Library(VISITOR).open();
  await visitor.close();
  return visitor.entries.peek().size;
}

/** Values that the member lacks or set earlier. A visitor's deletions never remove anything of the member's. */
function additions(member: Fields = {}, visitor: Fields): Record<string, unknown> {
  const wanted = Object.entries(visitor).filter(
    ([name, field]) => field.length === 2 && (member[name]?.length !== 2 || member[name][0] < field[0]),
  );
  return Object.fromEntries(wanted.map(([name, field]) => [name, field[1]]));
}

/** Moves the visitor's library into the member's. `inMemory` is what a browser that refuses storage still holds. */
export async function adoptVisitorFilms(member: Library, inMemory: Records = new Map()): Promise<void> {
  const visitor = await new Library(VISITOR).open();
  await visitor.receive(inMemory);
  member.change([...visitor.records].map(([key, fields]) => [key, additions(member.records.get(key), fields)]));
  // A read queues behind the write, so the original goes only once the copy is on disk.
  await member.checkpoint();
  await (member.storageProblem.peek() ? visitor.close() : visitor.erase());
}
