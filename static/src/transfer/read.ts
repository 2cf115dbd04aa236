/** Reads whatever a member drops: tables, JSON and zips of either, known by their content. */

import { isBackup, readBackup } from "./backup";
import { Collector } from "./collector";
import { openFiles } from "./files";
import { ImportError } from "./limits";
import { readTable } from "./readTable";
import { isTrakt, readTrakt } from "./readTrakt";
import { openTable } from "./table";
import type { NamedBytes, NamedText, Reading } from "./types";

export function readExport(files: NamedBytes[]): Reading {
  const collector = new Collector();
  const texts = openFiles(files).sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  const refusals: ImportError[] = [];
  /** One unusable file does not stop the others. */
  const usable = <Opened>(open: (file: NamedText) => Opened, chosen: NamedText[]): [string, Opened][] =>
    chosen.flatMap((file) => {
      try {
        return [[file.name, open(file)]];
      } catch (error) {
        if (!(error instanceof ImportError)) throw error;
        refusals.push(error);
        return [];
      }
    });
  const tables = usable(
    openTable,
    texts.filter((file) => !isJson(file)),
  );
  const documents = usable(openJson, texts.filter(isJson));
  if (refusals.length === texts.length) throw refusals[0] ?? new ImportError("No file was chosen.");
  collector.reading.notices.push(...refusals.slice(0, 5).map(({ message }) => `Left out: ${message}`));

  const hasCurrentRatings = tables.some(
    ([, { header }]) => header.source === "Letterboxd" && !header.isDiary && header.positions.rating !== undefined,
  );
  for (const [name, table] of tables) readTable(name, table, collector, hasCurrentRatings && table.header.isDiary);
  for (const [name, content] of documents) {
    if (Array.isArray(content)) readTrakt(name, content, collector);
    else readBackup(name, content, collector);
  }
  return collector.reading;
}

/** "[REC]" can start a table. */
function isJson({ name, text }: NamedText): boolean {
  return (/\.json$/i.test(name) && /\S/.test(text)) || /^\s*(\{\s*"|\[\s*[{\]])/.test(text);
}

function openJson({ name, text }: NamedText): unknown[] | Record<string, unknown> {
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw new ImportError(`${name} is not whole JSON. Download it again. (${(error as Error).message})`);
  }
  if (isBackup(content) || (Array.isArray(content) && isTrakt(content))) return content;
  throw new ImportError(`${name} is neither a Trakt export nor a Soft Focus backup.`);
}
