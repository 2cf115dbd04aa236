import { expect, test } from "vitest";
import { count, dayInWords, percent, starsInWords } from "../../../static/src/ui/words";

test("a chance is never shown as nothing or as certain", () => {
  expect([0, 0.004, 0.005, 0.704, 0.994, 0.996].map(percent)).toEqual(["<1%", "<1%", "1%", "70%", "99%", ">99%"]);
});

test("stars, counts and days read as people say them", () => {
  expect([0.5, 1, 1.5, 4].map(starsInWords)).toEqual(["half a star", "1 star", "1½ stars", "4 stars"]);
  expect([count(1, "film"), count(87585, "film")]).toEqual(["1 film", "87,585 films"]);
  expect(dayInWords("2024-01-01")).toBe("1 Jan 2024");
});
