import fc from "fast-check";
import { expect, test } from "vitest";
import { FilmSearch } from "../../../static/src/catalogue/search";
import { catalogueOf } from "./films";

const { films } = catalogueOf([
  { title: "The Matrix Reloaded", year: 2003, raters: 90 },
  { title: "The Matrix", year: 1999, raters: 260 },
  { title: "Amélie", year: 2001, otherTitles: ["Le Fabuleux Destin d'Amélie Poulain"], raters: 120 },
  { title: "Aliens", year: 1986, raters: 130 },
  { title: "Alien", year: 1979, raters: 125 },
  { title: "The Godfather", year: 1972, raters: 200 },
  { title: "The Godfather: Part II", year: 1974, raters: 130 },
  { title: "Tokyo Godfathers", year: 2003 },
  { title: "Spider-Man", year: 2002 },
  { title: "Ocean's Eleven", year: 1960, raters: 2 },
  { title: "Ocean's Eleven", year: 2001, raters: 120 },
  { title: "2001: A Space Odyssey", year: 1968, raters: 100 },
  { title: "Fast & Furious", year: 2009 },
  { title: "Kærlighed på film", year: 2007 },
  { title: "Сталкер", year: 1979 },
  { title: "Dr. No", year: 1962 },
  { title: "It", year: 2017, raters: 0 },
  { title: "It Happened One Night", year: 1934, raters: 30 },
]);
const search = new FilmSearch(films);
const found = (text: string) => search.find(text).map((column) => `${films[column].title} ${films[column].year}`);

test.each([
  ["matrix", "The Matrix 1999"],
  ["the matr", "The Matrix 1999"],
  ["matirx", "The Matrix 1999"],
  ["Matrix, The", "The Matrix 1999"],
  ["reloaded matrix", "The Matrix Reloaded 2003"],
  ["matrix reloaded keanu", "The Matrix Reloaded 2003"],
  ["AMELIE", "Amélie 2001"],
  ["Ame\u0301lie", "Amélie 2001"],
  ["fabuleux destn", "Amélie 2001"],
  ["alien", "Alien 1979"],
  ["alein", "Alien 1979"],
  ["godfather 2", "The Godfather: Part II 1974"],
  ["spiderman", "Spider-Man 2002"],
  ["oceans 11", "Ocean's Eleven 2001"],
  ["ocean’s eleven (1960)", "Ocean's Eleven 1960"],
  ["2001", "2001: A Space Odyssey 1968"],
  ["fast and furious", "Fast & Furious 2009"],
  ["kaerlighed pa", "Kærlighed på film 2007"],
  ["сталкер", "Сталкер 1979"],
  ["doctor no", "Dr. No 1962"],
  ["2002 spiderman", "Spider-Man 2002"],
  ["ithappenedone", "It Happened One Night 1934"],
  ["it", "It 2017"],
])("%s finds %s first", (text, film) => {
  expect(found(text)[0]).toBe(film);
});

test("the number of a sequel is not the start of a year", () => {
  expect(found("godfather 2")).toEqual(["The Godfather: Part II 1974"]);
});

test.each(["", "  ", "?!", "zzzzqq"])("%j finds nothing", (text) => {
  expect(found(text)).toEqual([]);
});

test("a title is found with its words in any order and one letter of a long word wrong", () => {
  const typed = fc.constantFrom(...films).chain((film) => {
    const words = film.title.split(" ");
    return fc.tuple(fc.constant(film), fc.shuffledSubarray(words, { minLength: words.length }), fc.nat(4));
  });
  const property = fc.property(typed, ([film, words, at]) => {
    const text = words.join(" ").replace(/\p{L}{5,}/u, (word) => `${word.slice(0, at)}x${word.slice(at + 1)}`);
    expect(search.find(text)).toContain(film.column);
  });
  fc.assert(property, { seed: 1 });
});

test("any text lists each film at most once", () => {
  const property = fc.property(fc.string({ unit: "grapheme", maxLength: 200 }), (text) => {
    const columns = search.find(`the ${text}`);
    expect(new Set(columns).size).toBe(columns.length);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
