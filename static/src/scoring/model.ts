/** Reads the taste model that ratings/engine/taste/packing.py writes. Tables are flat, one film after another. */

const FORMAT = 1;
const MAGIC = "SFTM";
const ALIGNMENT = 8;
const FACTOR_STEP = 1 / 64;
const POPULARITY_STEP = 1 / 16;
const FILM_SMOOTHING = 20;
const KINDS = { uint8: Uint8Array, int8: Int8Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

/** A film with fewer raters is published with its priors alone. */
export const LEAST_RATERS = 3;

export interface TasteModel {
  films: number;
  levels: number;
  raters: Uint32Array;
  hasRatings: boolean;
  /** log(1 + raters), with blurred profiles counted for less. */
  popularity: Float32Array;
  /** From 1 for a film that nobody has rated, toward 0. */
  doubt: Float32Array;
  eras: Uint8Array;
  eraShares: Float32Array;
  /** A film's genres are `genreList` from `genreStarts[column]` up to `genreStarts[column + 1]`. */
  genreStarts: Uint32Array;
  genreList: Uint16Array;
  genreMeans: Float32Array;
  /** The share of all ratings at each level. */
  overall: Float32Array;
  histograms: Uint8Array;
  /** The log of how much more often than overall each film gets each level. */
  levelLifts: Float32Array;
  embeddingRank: number;
  embedding: Float32Array;
  /** The length of a person's taste, and of a film's factors, which start with a 1. */
  tasteSize: number;
  factors: Float32Array;
  /** What a typical person makes of each film. */
  typical: Float32Array;
  noise: Float32Array;
  priorWeights: Float32Array;
  priorPrecision: Float32Array;
  ratingHead: Float32Array;
  seenHead: Float32Array;
}

interface Packed {
  format: Uint32Array;
  raters: Uint32Array;
  popularity_codes: Uint8Array;
  eras: Uint8Array;
  genre_bits: Uint8Array;
  histograms: Uint8Array;
  embedding_codes: Int8Array;
  embedding_scales: Uint8Array;
  factor_codes: Int8Array;
  overall: Float32Array;
  era_shares: Float32Array;
  genre_means: Float32Array;
  noise: Float32Array;
  typical_taste: Float32Array;
  prior_weights: Float32Array;
  prior_precision: Float32Array;
  rating_head: Float32Array;
  seen_head: Float32Array;
}

function readArrays(bytes: ArrayBuffer): Packed {
  const text = (start: number, length: number) => new TextDecoder().decode(new Uint8Array(bytes, start, length));
  const arrays: Record<string, unknown> = {};
  try {
    if (text(0, 4) !== MAGIC) throw new Error("Not a taste model.");
    const headerLength = new DataView(bytes).getUint32(4, true);
    let offset = 8 + headerLength;
    for (const [name, kind, shape] of JSON.parse(text(8, headerLength)) as [string, keyof typeof KINDS, number[]][]) {
      offset = Math.ceil(offset / ALIGNMENT) * ALIGNMENT;
      const length = shape.reduce((product, side) => product * side, 1);
      const array = new KINDS[kind](bytes, offset, length);
      arrays[name] = array;
      // The format comes first, and what follows it may be laid out otherwise in a newer one.
      if (name === "format" && array[0] !== FORMAT) break;
      offset += array.byteLength;
    }
    if (!arrays.format) throw new Error("No format.");
  } catch (cause) {
    throw new Error("The film model did not arrive whole. Reload the page to fetch it again.", { cause });
  }
  const packed = arrays as unknown as Packed;
  if (packed.format[0] !== FORMAT) throw new Error("This site has been upgraded. Reload the page to go on.");
  return packed;
}

function listGenres(bits: Uint8Array, films: number, genres: number): Pick<TasteModel, "genreStarts" | "genreList"> {
  const genreStarts = new Uint32Array(films + 1);
  const list: number[] = [];
  for (let column = 0; column < films; column++) {
    for (let genre = 0; genre < genres; genre++) {
      if ((bits[(column * genres + genre) >> 3] >> (genre & 7)) & 1) list.push(genre);
    }
    genreStarts[column + 1] = list.length;
  }
  return { genreStarts, genreList: Uint16Array.from(list) };
}

function liftLevels(histograms: Uint8Array, overall: Float32Array): Float32Array {
  const lifts = new Float32Array(histograms.length);
  for (let start = 0; start < lifts.length; start += overall.length) {
    let total = FILM_SMOOTHING;
    for (let level = 0; level < overall.length; level++) total += histograms[start + level];
    if (total === FILM_SMOOTHING) continue;
    for (let level = 0; level < overall.length; level++) {
      lifts[start + level] = Math.log((histograms[start + level] / overall[level] + FILM_SMOOTHING) / total);
    }
  }
  return lifts;
}

export function unpackModel(bytes: ArrayBuffer): TasteModel {
  const packed = readArrays(bytes);
  const films = packed.raters.length;
  const embeddingRank = films && packed.embedding_codes.length / films;
  const tasteSize = packed.typical_taste.length;
  const embedding = new Float32Array(packed.embedding_codes);
  const factors = new Float32Array(films * tasteSize);
  const typical = new Float32Array(films);
  for (let column = 0; column < films; column++) {
    const step = 2 ** (-packed.embedding_scales[column] / 8);
    for (let axis = 0; axis < embeddingRank; axis++) embedding[column * embeddingRank + axis] *= step;
    for (let axis = 0; axis < tasteSize; axis++) {
      const factor = axis ? packed.factor_codes[column * (tasteSize - 1) + axis - 1] * FACTOR_STEP : 1;
      factors[column * tasteSize + axis] = factor;
      typical[column] += factor * packed.typical_taste[axis];
    }
  }
  const popularity = new Float32Array(packed.popularity_codes).map((code) => code * POPULARITY_STEP);
  return {
    films,
    levels: packed.overall.length,
    raters: packed.raters,
    hasRatings: packed.raters.some(Boolean),
    popularity,
    doubt: popularity.map((each) => 1 / (1 + Math.expm1(each) / 8)),
    eras: packed.eras,
    eraShares: packed.era_shares,
    ...listGenres(packed.genre_bits, films, packed.genre_means.length),
    genreMeans: packed.genre_means,
    overall: packed.overall,
    histograms: packed.histograms,
    levelLifts: liftLevels(packed.histograms, packed.overall),
    embeddingRank,
    embedding,
    tasteSize,
    factors,
    typical,
    noise: packed.noise,
    priorWeights: packed.prior_weights,
    priorPrecision: packed.prior_precision,
    ratingHead: packed.rating_head,
    seenHead: packed.seen_head,
  };
}

/** The share of a film's ratings at each level, or null where too few have rated it for that to be published. */
export function filmHistogram(model: TasteModel, column: number): number[] | null {
  const counts = [...model.histograms.subarray(column * model.levels, (column + 1) * model.levels)];
  const total = counts.reduce((sum, count) => sum + count, 0);
  return total ? counts.map((count) => count / total) : null;
}
