/** Search over titles that forgives typos, accents and word order. It runs inside search.worker.ts. */

import MiniSearch, { type Query } from "minisearch";
import { asDigits, withoutArticle, wordsOf } from "./terms";
import type { Film } from "./types";

export type Searchable = Pick<Film, "title" | "otherTitles" | "year" | "raters">;

/** One of a film's titles. */
interface Name {
  id: number;
  column: number;
  /** Without a leading article. */
  words: string[];
  terms: string[];
}

const MOST_WORDS = 12;
const MOST_LETTERS = 40;
const FILLERS = new Set(["the", "a", "an", "of", "and", "part", "film", "movie"]);
const CREDIT = { exact: 1, prefix: 0.8, typo: 0.55 };

/** Kept apart from the words of titles, so that the 2 of a sequel is not the start of a year. */
function asYear(word: string): string {
  return `#${word}`;
}

function termsOf(words: string[], year: number | null): string[] {
  const core = withoutArticle(words);
  // "spiderman", "walle" and "et" are each typed as one word.
  const joined = core.length > 1 ? [core[0] + core[1]] : [];
  return [...words, ...joined, ...words.flatMap((word) => asDigits(word) ?? []), ...(year ? [asYear(`${year}`)] : [])];
}

/** The word with two neighbouring letters swapped: one slip of the fingers, but two edits. */
function swaps(word: string): string[] {
  return [...word.slice(1)].map((letter, at) => word.slice(0, at) + letter + word[at] + word.slice(at + 2));
}

function waysToMatch(word: string, isLast: boolean): Query {
  const forgiving = word.length > 3 && !/^\d+$/.test(word);
  const fuzzy = forgiving && (word.length > 6 ? 2 : 1);
  const others = [...(forgiving || word === "teh" ? swaps(word) : []), asDigits(word) ?? asYear(word)];
  return { combineWith: "OR", queries: [{ queries: [word], prefix: isLast || word.length > 2, fuzzy }, ...others] };
}

function credit(word: string, terms: string[]): number {
  if (terms.includes(word) || terms.includes(asDigits(word) ?? word)) return CREDIT.exact;
  return terms.some((term) => term.startsWith(word)) ? CREDIT.prefix : CREDIT.typo;
}

export class FilmSearch {
  private readonly names: Name[] = [];
  private readonly index = new MiniSearch<Name>({
    fields: ["terms"],
    stringifyField: (terms: string[]) => terms.join(" "),
    tokenize: (text) => text.split(" "),
  });
  private readonly fame: number[];

  constructor(films: readonly Searchable[]) {
    films.forEach(({ title, otherTitles, year }, column) => {
      for (const words of [title, ...otherTitles].map(wordsOf)) {
        this.names.push({ id: this.names.length, column, words: withoutArticle(words), terms: termsOf(words, year) });
      }
    });
    this.index.addAll(this.names);
    const most = films.reduce((highest, film) => Math.max(highest, film.raters), 1);
    this.fame = films.map((film) => Math.log1p(film.raters) / Math.log1p(most));
  }

  /** The columns of every film that matches, best first. */
  find(text: string): number[] {
    const typed = wordsOf(text)
      .slice(0, MOST_WORDS)
      .map((word) => word.slice(0, MOST_LETTERS));
    const words = withoutArticle(typed);
    const needed = words.filter((word) => !FILLERS.has(word));
    const phrase = words.join("");
    const scores = new Map<number, number>();
    for (const name of this.candidates(needed.length ? needed : words, phrase)) {
      const score = this.closeness(name, words, phrase) + 0.45 * this.fame[name.column];
      scores.set(name.column, Math.max(score, scores.get(name.column) ?? 0));
    }
    return [...scores].sort((one, other) => other[1] - one[1] || one[0] - other[0]).map(([column]) => column);
  }

  /** Titles with every word, or with the words run together. Failing that, those that lack one word of several. */
  private candidates(words: string[], phrase: string): Name[] {
    const ways = words.map((word, at) => waysToMatch(word, at === words.length - 1));
    const anyOf = (queries: Query[]): Name[] =>
      this.index.search({ combineWith: "OR", queries }).map(({ id }) => this.names[id as number]);
    const found = words.length ? anyOf([{ combineWith: "AND", queries: ways }, phrase]) : [];
    if (found.length || words.length < 3) return found;
    const hits = new Map<Name, number>();
    for (const way of ways) for (const name of anyOf([way])) hits.set(name, (hits.get(name) ?? 0) + 1);
    return [...hits].filter(([, matched]) => matched === words.length - 1).map(([name]) => name);
  }

  /** How well the words match, how much of the title they cover, and whether the title starts with them. */
  private closeness(name: Name, words: string[], phrase: string): number {
    const title = name.words.join("");
    if (title === phrase) return CREDIT.exact + 0.65;
    const matched = words.reduce((sum, word) => sum + credit(word, name.terms), 0) / words.length;
    const covered = Math.min(1, words.length / name.words.length);
    return matched + 0.25 * covered + (title.startsWith(phrase) ? 0.15 : 0);
  }
}
