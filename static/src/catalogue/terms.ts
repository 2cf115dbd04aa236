/** The words of a title as search sees them: no case, accents or punctuation. */

import { titleKey } from "../transfer/titles";

const NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMERALS = "i ii iii iv v vi vii viii ix x xi xii".split(" ");
const DIGITS = new Map([NUMBER_WORDS, NUMERALS].flatMap((names) => names.map((name, index) => [name, `${index + 1}`])));

export function wordsOf(text: string): string[] {
  const words = text.replace(/['’`]/g, "").match(/[\p{L}\p{N}\p{M}]+|&/gu) ?? [];
  return words.map(titleKey);
}

/** "2" for "two" and "ii", so that a sequel is found however its number is written. */
export function asDigits(word: string): string | undefined {
  return DIGITS.get(word);
}

export function withoutArticle(words: string[]): string[] {
  return words.length > 1 && ["the", "a", "an"].includes(words[0]) ? words.slice(1) : words;
}
