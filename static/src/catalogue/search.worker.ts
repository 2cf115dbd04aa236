/** The first message brings the films. Each later one is a search, and is answered in turn. */

import { FilmSearch, type Searchable } from "./search";

let search: FilmSearch;

self.onmessage = ({ data }: MessageEvent<string | { films: string }>): void => {
  if (typeof data === "string") self.postMessage(Int32Array.from(search.find(data)));
  else search = new FilmSearch(JSON.parse(data.films) as Searchable[]);
};
