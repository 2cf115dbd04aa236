import { ownKey } from "./keys";
import { Allowance, LONGEST_TITLE } from "./limits";
import type { FilmName, Place, Reading, Row, Source } from "./types";
import { imdbText } from "./values";

/** Gathers what the readers find in one or more files, within the limits. */
export class Collector {
  readonly reading: Reading = { sources: [], rows: [], skipped: [], notices: [] };
  private readonly allowance = new Allowance();

  from(source: Source): void {
    if (!this.reading.sources.includes(source)) this.reading.sources.push(source);
  }

  /** Gives whether the row was taken. One that names no film is skipped. */
  add(row: Row): boolean {
    const { name } = row;
    name.title ||= standInTitle(name);
    if (!name.title) return this.skip(row, "", "It has no title");
    if (name.title.length > LONGEST_TITLE) return this.skip(row, name.title, "Its title is too long");
    this.allowance.addRow();
    this.allowance.addFilm(ownKey(name));
    this.reading.rows.push(row);
    return true;
  }

  skip({ file, line }: Place, title: string, reason: string): false {
    this.allowance.addRow();
    this.reading.skipped.push({ file, line, title: title.slice(0, 100), reason });
    return false;
  }
}

function standInTitle({ originalTitle, imdbId, tmdbId }: FilmName): string {
  return originalTitle ?? (imdbId ? `IMDb ${imdbText(imdbId)}` : tmdbId ? `TMDB ${tmdbId}` : "");
}
