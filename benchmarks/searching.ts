/**
 * Search as you type, beside MiniSearch's own index: npx tsx benchmarks/searching.ts movies.csv
 *
 * Types 40 of the catalogue's titles letter by letter, each with its third and fourth letters swapped.
 */

import { readFileSync } from "node:fs";
import MiniSearch from "minisearch";
import { FilmSearch } from "../static/src/catalogue/search";
import { movielensCatalogue } from "../static/src/transfer/summary";

const TITLES = 40;
const KEYSTROKES = 16;

function timed<Result>(work: () => Result): [milliseconds: number, result: Result] {
  const started = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(started);
  return [(user + system) / 1000, result];
}

if (!process.argv[2]) throw new Error("Name a MovieLens movies.csv.");
const films = movielensCatalogue(readFileSync(process.argv[2], "utf8")).map((film) => ({ ...film, raters: 0 }));
const typed = Array.from({ length: TITLES }, (_, n) => films[Math.floor((n * films.length) / TITLES)].title)
  .map((title) => title.replace(/^(..)(.)(.)/, "$1$3$2").slice(0, KEYSTROKES))
  .flatMap((text) => Array.from(text, (_, at) => text.slice(0, at + 1)));

const contenders: Record<string, () => (text: string) => unknown> = {
  "Soft Focus"() {
    const search = new FilmSearch(films);
    return (text) => search.find(text);
  },
  MiniSearch() {
    const index = new MiniSearch({ fields: ["title", "otherTitles"] });
    index.addAll(films);
    return (text) => index.search(text, { prefix: true, fuzzy: 0.2, combineWith: "AND" });
  },
};

console.log(`${films.length} films, ${typed.length} keystrokes, in CPU milliseconds`);
const rows = Object.entries(contenders).map(([name, build]) => {
  const [index, find] = timed(build);
  const times = typed.map((text) => timed(() => find(text))[0]).sort((one, other) => one - other);
  const at = (share: number): number => Math.round(times[Math.floor(share * times.length)]);
  return [name, { index: Math.round(index), "median keystroke": at(0.5), "95th percentile": at(0.95) }];
});
console.table(Object.fromEntries(rows));
