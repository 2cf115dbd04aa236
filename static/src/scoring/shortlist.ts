/** Keeps the best few of many films without sorting them all. Offer columns in rising order: ties go to the lower. */
export class Shortlist {
  /** A film must score above this to get on the list. */
  threshold = -Infinity;
  private entries: { column: number; score: number }[] = [];

  constructor(private readonly limit: number) {}

  offer(column: number, score: number): void {
    if (score <= this.threshold) return;
    this.entries.push({ column, score });
    if (this.entries.length >= 2 * this.limit) this.trim();
  }

  /** Best first. */
  columns(): number[] {
    this.trim();
    return this.entries.map((entry) => entry.column);
  }

  private trim(): void {
    this.entries = this.entries.sort((one, other) => other.score - one.score).slice(0, this.limit);
    if (this.entries.length === this.limit) this.threshold = this.entries.at(-1)?.score ?? Infinity;
  }
}
