import { expect, test } from "vitest";
import type { Forecast } from "../../../static/src/ui/engine";
import { caution, grounds } from "../../../static/src/ui/film/reasons";

test.each([
  ["facts", 0, true, "From facts alone", "From its facts: too new for ratings"],
  ["facts", 0, false, "From facts alone", "From its facts: no ratings"],
  ["facts", 1, false, "Few ratings", "From its facts and only 1 rating"],
  ["few", 8, true, "Few ratings", "From its facts and only 8 ratings"],
  ["taste", 40, false, undefined, "From your taste and 40 other viewers"],
])("a card says what its odds rest on: %s, with %i ratings", (basis, support, isNew, warning, words) => {
  const forecast = { method: "taste", basis, support, isNew } as Forecast;
  expect([caution(forecast), grounds(forecast)]).toEqual([warning, words]);
});
