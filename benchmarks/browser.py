"""The real page in Chromium: how soon the ranking follows a click, and how much has to be downloaded first.

`python -m benchmarks.browser [movies.csv]` runs this alone, over the films of that file or else over made-up ones.
"""

import gzip
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.generate import generate
from benchmarks.measure import Row, duration, isolated, size, table, timed
from benchmarks.taste import made_up_facts
from ratings.engine import taste
from ratings.progress import Progress, on_terminal
from scripts.chromium import chromium
from tests.support.demo import demo_frame
from tests.support.site import Site

# People, films and ratings, as in MovieLens 32M.
FULL = (200_000, 87_585, 32_000_000)
# A click costs the same however many ratings trained the model, so the large site is built from fewer.
SITE_PEOPLE, SITE_RATINGS = 6_000, 1_000_000
# One on each card of the first page, since a rated card keeps its place.
CLICKS = 21

# Records the milliseconds from each release of the pointer until the new ranking has been drawn, and each long task.
WATCH = """() => {
  const list = document.querySelector("ol.ranking").parentElement;
  window.pauses = [0];
  new PerformanceObserver((tasks) => pauses.push(...tasks.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });
  addEventListener("pointerup", (event) => {
    window.drawn = new Promise((resolve, reject) => {
      setTimeout(reject, 30000, new Error("No new ranking followed the click."));
      const watcher = new MutationObserver(() => {
        if (list.getAttribute("aria-busy") === "true") return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - event.timeStamp)));
      });
      watcher.observe(list, { attributeFilter: ["aria-busy"] });
    });
  }, true);
}"""


def rows(progress: Progress, films: Path | None = None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        progress("Clicking on the demo site")
        with Site.demo(folder / "demo") as site:
            yield from _click_rows(site, "the demo", 0.05)
            yield _size_row("the demo", *_downloads(site), 1e6)

        progress("Building a site with a large catalogue")
        site, count = _large_site(folder, films)
        with site:
            yield from _click_rows(site, f"{count:,} films", 0.25)
            catalogue, _ = _downloads(site)

    progress(f"Training taste on {FULL[2]:,} ratings")
    full = isolated(full_model)
    seconds, model = full.result
    figures = f"{duration(seconds)}, {size(full.peak_bytes)}"
    yield Row(f"Training taste: {FULL[2]:,} ratings", figures, target="8 GB", met=full.peak_bytes < 8e9)
    yield _size_row(f"{count:,} films, {FULL[2]:,} ratings", catalogue, model, 8e6)


def full_model() -> tuple[float, int]:
    """CPU seconds to train it, and its compressed size."""
    ratings = generate(*FULL)
    seconds, model = timed(lambda: taste.train(ratings, made_up_facts(ratings.n_films)))
    return seconds, len(gzip.compress(taste.pack(model), 6))


def _large_site(folder: Path, films: Path | None) -> tuple[Site, int]:
    catalogue = pd.read_csv(films) if films else _made_up_films()
    ratings = generate(SITE_PEOPLE, len(catalogue), SITE_RATINGS)
    (data_set := folder / "data-set").mkdir()
    catalogue.to_csv(data_set / "movies.csv", index=False)
    columns = {"userId": ratings.rows, "movieId": catalogue.movieId.to_numpy()[ratings.columns]}
    pd.DataFrame({**columns, "rating": ratings.values}).to_csv(data_set / "ratings.csv", index=False)
    site = Site(folder / "large")
    for command in (["migrate"], ["load_dataset", data_set], ["rebuild"]):
        site.manage(*command)
    return site, len(catalogue)


def _made_up_films() -> pd.DataFrame:
    """The demo's years and genres, under titles of three of its words."""
    rng, demo = np.random.default_rng(0), demo_frame().drop_duplicates("movieId").dropna()
    films = demo.sample(FULL[1], replace=True, random_state=rng)
    words = rng.choice(demo.title.str.findall(r"\w+").explode().dropna().to_numpy(), (len(films), 3))
    titles = [f"{' '.join(title)} ({year:.0f})" for title, year in zip(words, films.year, strict=True)]
    return pd.DataFrame({"movieId": np.arange(len(films)) + 1, "title": titles, "genres": films.genres.to_numpy()})


def _downloads(site: Site) -> tuple[int, int]:
    """The bytes of the catalogue and of the model, as they cross the wire."""
    with site.api() as api:
        addresses = api.get("model/").json()
        catalogue, model = (api.get(api.base_url.join(addresses[name])) for name in ("catalogue", "model"))
        return catalogue.raise_for_status().num_bytes_downloaded, model.raise_for_status().num_bytes_downloaded


def _size_row(name: str, catalogue: int, model: int, most: float) -> Row:
    figures = f"{size(catalogue)} + {size(model)} = {size(catalogue + model)}"
    return Row(f"Catalogue and model: {name}", figures, target=size(most), met=catalogue + model <= most)


def _click_rows(site: Site, name: str, most: float) -> Iterator[Row]:
    """These are times on the clock, so they need a quiet machine."""
    with chromium() as browser:
        for end, adventure in (("familiar", 0), ("halfway", 50), ("adventurous", 100)):
            page = browser.new_page(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
            page.goto(f"{site.url}/#/for-you?adventure={adventure}")
            page.locator("ol.ranking").wait_for(timeout=300_000)
            page.evaluate(WATCH)
            times = []
            for click in range(CLICKS):
                stars = page.locator("ol.ranking article").nth(click).get_by_role("slider")
                stars.click(position={"x": 10 + click * 37 % 100, "y": 10})
                times.append(page.evaluate("drawn") / 1000)
            median, pause = statistics.median(times), page.evaluate("Math.max(...pauses)") / 1000
            freeze = f"longest task {duration(pause)}" if pause else "no task over 50 ms"
            work = f"Click to new ranking: {name}, {end}"
            yield Row(work, f"{duration(median)}, {freeze}", target=duration(most), met=median <= most)
            page.close()


if __name__ == "__main__":
    print(table(rows(on_terminal(), *map(Path, sys.argv[1:2]))))
