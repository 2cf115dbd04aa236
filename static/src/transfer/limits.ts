/** A file that is refused whole. The message is written for the member. */
export class ImportError extends Error {}

export const MOST_BYTES = 50 * 2 ** 20;
export const MOST_FILMS = 50_000;
/** A film can fill several rows, and IMDb's files can be mostly episodes. */
export const MOST_ROWS = 250_000;
export const LONGEST_TITLE = 500;

export function checkSize(bytes: number): void {
  if (bytes > MOST_BYTES) {
    throw new ImportError(
      "This is more than 50 MB unpacked, which is the limit. Choose only the file with your ratings.",
    );
  }
}

/** Counts rows and films as they are read, so that reading stops at the limit. */
export class Allowance {
  private rows = 0;
  private readonly films = new Set<string>();

  addRow(): void {
    if (++this.rows > MOST_ROWS) refuse("250,000 rows, far more than the limit of 50,000 films needs");
  }

  addFilm(identity: string): void {
    if (this.films.add(identity).size > MOST_FILMS) refuse("50,000 films, which is the limit");
  }
}

function refuse(limit: string): never {
  throw new ImportError(`This lists more than ${limit}. Split it into smaller files.`);
}
