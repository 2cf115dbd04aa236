/**
 * Search over titles that forgives typos, accents and word order. It runs inside search.worker.ts.
 *
 * MiniSearch's radix tree finds the terms that a word may stand for. The titles are scored here, in flat arrays,
 * since its full index builds an object for every match and one letter matches a third of the catalogue.
 */

import SearchableMap from "minisearch/SearchableMap";
import { shortForm, withoutArticle, wordsOf } from "./terms";
import type { Film } from "./types";

export type Searchable = Pick<Film, "title" | "otherTitles" | "year" | "raters">;

/** One of a film's titles. */
interface Name {
  column: number;
  /** Its words run together, without a leading article. */
  phrase: string;
}

const MOST_WORDS = 12;
const MOST_LETTERS = 40;
/** With this many words typed, one may be wrong altogether. */
const WORDS_TO_SPARE_ONE = 3;
const FILLERS = new Set(["the", "a", "an", "of", "and", "part", "film", "movie"]);
const CREDIT = { exact: 1, prefix: 0.8, typo: 0.55 };
const BONUS = { wholeTitle: 0.65, covered: 0.25, sameStart: 0.15, fame: 0.45 };
/** Such as "Spider-Man" and "E.T.", which are typed as one word. */
const COMPOUNDS = /[^\s.·*-]+(?:[.·*-][^\s.·*-]+)+/g;

/** Kept apart from the words of titles, so that the 2 of a sequel is not the start of a year. */
function asYear(word: string | number): string {
  return `#${word}`;
}

/** The word with two neighbouring letters swapped: one slip of the fingers, but two edits. */
function swaps(word: string): string[] {
  return [...word.slice(1)].map((letter, at) => word.slice(0, at) + letter + word[at] + word.slice(at + 2));
}

export class FilmSearch {
  private readonly names: Name[] = [];
  /** For each term, the positions in `names` that have it. */
  private readonly terms: SearchableMap<number[]>;
  private readonly fame: number[];

  constructor(films: readonly Searchable[]) {
    const terms = new Map<string, number[]>();
    const note = (term: string): unknown => (terms.get(term) ?? terms.set(term, []).get(term)!).push(this.names.length);
    films.forEach(({ title, otherTitles, year }, column) => {
      for (const text of [title, ...otherTitles]) {
        const words = wordsOf(text);
        for (const word of words) {
          note(word);
          if (shortForm(word) !== word) note(shortForm(word));
        }
        for (const compound of text.match(COMPOUNDS) ?? []) note(wordsOf(compound).join(""));
        if (year) note(asYear(year));
        this.names.push({ column, phrase: withoutArticle(words).join("") });
      }
    });
    this.terms = SearchableMap.from(terms);
    const most = films.reduce((highest, film) => Math.max(highest, film.raters), 1);
    this.fame = films.map((film) => Math.log1p(film.raters) / Math.log1p(most));
  }

  /** The columns of every film that matches, best first. */
  find(text: string): number[] {
    const typed = wordsOf(text).slice(0, MOST_WORDS);
    const words = withoutArticle(typed.map((word) => word.slice(0, MOST_LETTERS)));
    if (!words.length) return [];
    const phrase = words.join("");
    const credits = words.map((word, at) => this.credits(word, at === words.length - 1));
    const telling = credits.filter((_, at) => !FILLERS.has(words[at]));

    const scores = new Float64Array(this.fame.length);
    const columns: number[] = [];
    for (const at of this.candidates(telling.length ? telling : credits, phrase)) {
      const name = this.names[at];
      const matched = credits.reduce((sum, credit) => sum + credit[at], 0) / words.length;
      const score = closeness(name.phrase, phrase, matched) + BONUS.fame * this.fame[name.column];
      if (!scores[name.column]) columns.push(name.column);
      scores[name.column] = Math.max(score, scores[name.column]);
    }
    return columns.sort((one, other) => scores[other] - scores[one] || one - other);
  }

  /** How well each name matches the word, from 0 to 1. The last word may be only begun. */
  private credits(word: string, isLast: boolean): Float32Array {
    const credits = new Float32Array(this.names.length);
    const give = (credit: number, names: number[] = []): void => names.forEach((at) => (credits[at] = credit));
    if (word.length > 3 && !/^\d+$/.test(word)) {
      for (const [names] of this.terms.fuzzyGet(word, word.length > 6 ? 2 : 1).values()) give(CREDIT.typo, names);
      for (const swapped of swaps(word)) give(CREDIT.typo, this.terms.get(swapped));
    } else if (word === "teh") give(CREDIT.typo, this.terms.get("the"));
    if (isLast || word.length > 2) for (const names of this.terms.atPrefix(word).values()) give(CREDIT.prefix, names);
    for (const term of [word, shortForm(word), asYear(word)]) give(CREDIT.exact, this.terms.get(term));
    return credits;
  }

  /** Names with every word, or that start with the words run together. Failing that, those that lack just one. */
  private candidates(credits: Float32Array[], phrase: string): number[] {
    const [whole, nearly]: number[][] = [[], []];
    this.names.forEach((name, at) => {
      let lacking = 0;
      for (const credit of credits) if (!credit[at]) lacking++;
      if (!lacking || name.phrase.startsWith(phrase)) whole.push(at);
      else if (lacking === 1 && credits.length >= WORDS_TO_SPARE_ONE) nearly.push(at);
    });
    return whole.length ? whole : nearly;
  }
}

/** How well the words match, how much of the title they cover, and whether the title starts with them. */
function closeness(title: string, typed: string, matched: number): number {
  if (title === typed) return CREDIT.exact + BONUS.wholeTitle;
  // A few letters say nothing of how long the title is.
  const share = typed.length > 3 ? Math.min(typed.length / title.length, title.length / typed.length) : 0;
  const covered = BONUS.covered * share;
  return title.startsWith(typed) ? Math.max(matched, CREDIT.prefix) + covered + BONUS.sameStart : matched + covered;
}
