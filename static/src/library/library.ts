/** One owner's films, preferences and ledger: in memory at once, then in IndexedDB and in the other tabs. */

import { batch, signal } from "@preact/signals";
import type { Ledger } from "../blur/ledger";
import { Cache } from "./cache";
import { describeStorageFailure } from "./database";
import { type Fields, gains, isFilm, LEDGER, PREFERENCES, type Records, stampEdit, valuesOf } from "./records";
import type { Change, Entries, Entry } from "./types";

/** Any JSON value, by name. */
export type Preferences = Readonly<Record<string, unknown>>;
export type Undo = () => void;

interface News {
  records: Records;
  isEdit: boolean;
}

export class Library {
  readonly entries = signal<Entries>(new Map());
  readonly preferences = signal<Preferences>({});
  readonly ledger = signal<Ledger | null>(null);
  /** How many edits, from any tab, the vault is not known to hold. */
  readonly unsaved = signal(0);
  /** Why the browser is not keeping the library, if it is not. */
  readonly storageProblem = signal<string | null>(null);

  private readonly held = new Map<string, Fields>();
  private readonly name: string;
  private readonly cache: Cache;
  private tabs?: BroadcastChannel;
  private closed = false;

  constructor(readonly owner: string) {
    this.name = `softfocus-library-${owner}`;
    this.cache = new Cache(this.name);
  }

  get records(): Records {
    return this.held;
  }

  /** A closed library takes nothing in, so its records may lack what the vault holds. */
  get isClosed(): boolean {
    return this.closed;
  }

  async open(): Promise<this> {
    this.tabs = new BroadcastChannel(this.name);
    this.tabs.onmessage = ({ data }: MessageEvent<News>) => this.absorb(data);
    await this.checkpoint();
    return this;
  }

  change(changes: Iterable<Change<object>>, now = Date.now()): Undo {
    const edits = new Map<string, Fields>();
    const earlier = new Map<string, Record<string, unknown>>();
    for (const [key, values, movedFrom] of changes) {
      const fields = edits.get(key) ?? this.held.get(key);
      const edit = stampEdit(fields, values, (movedFrom && this.held.get(movedFrom)) || now);
      const names = Object.keys(edit);
      if (!names.length) continue;
      edits.set(key, { ...fields, ...edit });
      earlier.set(key, {
        ...Object.fromEntries(names.map((name) => [name, fields?.[name]?.[1]])),
        ...earlier.get(key),
      });
    }
    void this.keep({ records: edits, isEdit: true });
    return () => void this.change(earlier);
  }

  /** Merges records from the vault. */
  receive(records: Records): Promise<void> {
    return this.keep({ records: gains(this.held, records), isEdit: false });
  }

  /** Takes in all that any tab has stored. Call the result once the vault holds what is now in memory. */
  async checkpoint(): Promise<() => Promise<void>> {
    const cached = await this.stored(() => this.cache.read());
    if (cached) this.absorb({ records: cached.records, isEdit: cached.edits > cached.saved && !this.unsaved.peek() });
    const covered = this.unsaved.peek();
    return async () => {
      if (cached && cached.edits > cached.saved) await this.stored(() => this.cache.markSaved(cached.edits));
      this.unsaved.value -= covered;
    };
  }

  async close(): Promise<void> {
    this.tabs?.close();
    const closing = this.stored(() => this.cache.close());
    this.closed = true;
    await closing;
  }

  /** Closes the library and removes it from this device. */
  async erase(): Promise<void> {
    await this.close();
    await this.cache.erase().catch((error: unknown) => this.report(error));
  }

  private async keep(news: News): Promise<void> {
    if (this.closed || !news.records.size) return;
    this.absorb(news);
    this.tabs?.postMessage(news);
    await this.stored(() => this.cache.merge(news.records, news.isEdit));
  }

  private absorb({ records, isEdit }: News): void {
    const gained = gains(this.held, records);
    for (const [key, fields] of gained) this.held.set(key, fields);
    const films = [...gained.keys()].filter(isFilm);
    batch(() => {
      if (films.length) this.entries.value = this.entriesWith(films);
      if (gained.has(PREFERENCES)) this.preferences.value = valuesOf(gained.get(PREFERENCES));
      if (gained.has(LEDGER)) this.ledger.value = valuesOf(gained.get(LEDGER)).ledger as Ledger;
      if (isEdit) this.unsaved.value = this.unsaved.peek() + 1;
    });
  }

  private entriesWith(changedFilms: string[]): Entries {
    const entries = new Map(this.entries.peek());
    for (const key of changedFilms) {
      const entry: Entry = valuesOf(this.held.get(key));
      if (Object.keys(entry).length) entries.set(key, entry);
      else entries.delete(key);
    }
    return entries;
  }

  /** A browser that refuses storage still works from memory and the vault, and the page says so. */
  private async stored<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    return this.closed ? undefined : work().catch((error: unknown) => this.report(error));
  }

  private report(error: unknown): undefined {
    this.storageProblem.value = describeStorageFailure(error);
  }
}
