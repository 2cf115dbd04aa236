import { afterEach, expect, test, vi } from "vitest";
import { fetchNeighbourAnswers } from "../../static/src/scoring/neighbours";

afterEach(() => vi.unstubAllGlobals());

test("the compact form becomes chances by column, through a request that names no film", async () => {
  const parts = [0, 0, 0, 0, 0, 0, 0, 0, 2500, 7500, ...Array<number>(10).fill(1000)];
  const body = { version: "v", basis: "neighbours", unit: 10000, films: [3, 8], distributions: parts, support: [4, 0] };
  const fetch = vi.fn(() => Promise.resolve(Response.json(body)));
  vi.stubGlobal("fetch", fetch);
  expect(await fetchNeighbourAnswers()).toEqual({
    version: "v",
    basis: "neighbours",
    distributions: Float32Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0.25, 0.75, ...Array<number>(10).fill(0.1)),
    support: Uint32Array.of(4, 0),
  });
  expect(fetch).toHaveBeenCalledExactlyOnceWith("/api/v1/predictions/", expect.objectContaining({ body: undefined }));
});
