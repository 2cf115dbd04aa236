"""`load_dataset` on a made-up set in the layout and at the size of MovieLens 32M: python -m benchmarks loading"""

import io
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.generate import generate
from benchmarks.measure import Row, cost, isolated
from ratings.progress import Progress

PEOPLE, FILMS, RATINGS = 200_948, 87_585, 32_000_204
MOST_SECONDS, MOST_BYTES = 120, 8e9


def write_set(folder: Path) -> None:
    ratings, rng = generate(PEOPLE, FILMS, RATINGS), np.random.default_rng(0)
    ids = np.arange(1, FILMS + 1)
    titles = [f"Picture {number}, The (Imagen {number}, La) ({1920 + number % 100})" for number in ids]
    pd.DataFrame({"movieId": ids, "title": titles, "genres": "Comedy|Drama"}).to_csv(folder / "movies.csv", index=False)
    pd.DataFrame({"movieId": ids, "imdbId": ids + 10**6, "tmdbId": ids}).to_csv(folder / "links.csv", index=False)
    columns = {"userId": ratings.rows + 1, "movieId": ratings.columns + 1, "rating": ratings.values}
    times = rng.integers(8 * 10**8, 17 * 10**8, RATINGS)
    pd.DataFrame(columns | {"timestamp": times}).to_csv(folder / "ratings.csv", index=False)


def load(folder: Path) -> float:
    """CPU seconds, on a SQLite site in the folder."""
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(DATA_DIR=str(folder / "site"), DJANGO_SETTINGS_MODULE="recsite.settings")
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    started = time.process_time()
    call_command("load_dataset", folder, stdout=io.StringIO())
    return time.process_time() - started


def rows(progress: Progress) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        progress("Writing 32M made-up ratings")
        isolated(write_set, folder)
        progress("Loading them, twice")
        loads = {"Load 32M ratings of 87,585 films": isolated(load, folder)}
        with (folder / "ratings.csv").open("a") as file:
            file.write(f"{PEOPLE + 1},1,5.0,1700000000\n")
        loads["Replace them with a newer release"] = isolated(load, folder)
    return [
        Row(work, cost(each), target="2 min, 8 GB", met=each.result < MOST_SECONDS and each.peak_bytes < MOST_BYTES)
        for work, each in loads.items()
    ]
