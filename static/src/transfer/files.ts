/** From the files that a member chose to the texts worth reading. */

import { Unzip, UnzipInflate, unzipSync } from "fflate";
import { checkSize, ImportError } from "./limits";
import type { NamedBytes, NamedText } from "./types";

const READABLE = /\.(csv|tsv|txt|json)$/i;
const NEVER_READ = /(^|\/)(__MACOSX|deleted|orphaned)\/|(^|\/)(\.|profile\.csv$)/i;
/** Where a site's archive has these, its other files are lists, likes and comments. */
const MAIN = /(^|\/)((ratings|diary|watched|watchlist|reviews)\.csv|ratings[-_]movies[^/]*\.json)$/i;
const SIDE_FOLDER = /(^|\/)(likes|lists)\//i;
const WORKBOOK = /^(xl\/|mimetype$|Index\/Document\.iwa$)/;
/** Deflate expands at most a thousandfold, so one piece cannot pass the limit by much. */
const PIECE = 2 ** 14;

export function openFiles(files: NamedBytes[]): NamedText[] {
  const archives = files.map((file) =>
    file.bytes[0] === 0x50 && file.bytes[1] === 0x4b && file.bytes[2] < 9 ? directory(file) : null,
  );
  const sizes = files.flatMap((file, index) => [...(archives[index]?.values() ?? [file.bytes.length])]);
  checkSize(sizes.reduce((sum, size) => sum + size, 0));
  return files.flatMap((file, index) => (archives[index] ? unzip(file, archives[index]) : [file])).map(decode);
}

function damaged(file: NamedBytes): ImportError {
  return new ImportError(`${file.name} is damaged or has a password. Download it again, or unzip it first.`);
}

function notText(name: string): ImportError {
  return new ImportError(`${name} is not a CSV or JSON file. If it is a spreadsheet, save it as CSV first.`);
}

/** The size that the archive claims for each of its files. */
function directory(file: NamedBytes): Map<string, number> {
  const sizes = new Map<string, number>();
  try {
    unzipSync(file.bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
  } catch {
    throw damaged(file);
  }
  return sizes;
}

function wantedNames(archive: string, names: string[]): Set<string> {
  if (names.some((name) => WORKBOOK.test(name))) throw notText(archive);
  const path = (name: string): string => name.replaceAll("\\", "/");
  const readable = names.filter((name) => READABLE.test(name) && !NEVER_READ.test(path(name)));
  const main = readable.filter((name) => MAIN.test(path(name)) && !SIDE_FOLDER.test(path(name)));
  const tables = readable.filter((name) => !/\.txt$/i.test(name));
  if (!readable.length) throw new ImportError(`${archive} holds no CSV or JSON file of films.`);
  return new Set(main.length ? main : tables.length ? tables : readable);
}

/** Streams, so that a file which lies about its size is stopped as soon as it outgrows its claim. */
function unzip(file: NamedBytes, sizes: Map<string, number>): NamedBytes[] {
  const wanted = wantedNames(file.name, [...sizes.keys()]);
  const unpacked: NamedBytes[] = [];
  const reader = new Unzip((entry) => {
    if (!wanted.delete(entry.name)) return;
    const bytes = new Uint8Array(sizes.get(entry.name) ?? 0);
    let filled = 0;
    entry.ondata = (error, piece, last) => {
      if (error) throw error;
      bytes.set(piece, filled);
      filled += piece.length;
      if (last && filled === bytes.length) unpacked.push({ name: entry.name, bytes });
    };
    entry.start();
  });
  reader.register(UnzipInflate);
  const expected = wanted.size;
  try {
    for (let start = 0; start < file.bytes.length && unpacked.length < expected; start += PIECE) {
      reader.push(file.bytes.subarray(start, start + PIECE), start + PIECE >= file.bytes.length);
    }
  } catch {
    throw damaged(file);
  }
  if (unpacked.length < expected) throw damaged(file);
  return unpacked;
}

/** IMDb's older exports are Windows-1252, and Excel saves tab-separated text as UTF-16. Neither says so. */
function decode({ name, bytes }: NamedBytes): NamedText {
  let text;
  try {
    text = new TextDecoder(bytes[0] === 0xff ? "utf-16" : "utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Node 20 takes this encoding for Latin-1 unless it streams.
    text = new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
  if (text.slice(0, 1000).split("\0").length > 8) throw notText(name);
  return { name, text: text.replaceAll("\0", "") };
}
