"""The tables that `predict` writes: `userId`, `movieId`, and the chance of each half star."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ratings.datasets import read_pairs_table
from ratings.engine.scale import HALF_STARS, Query
from ratings.prediction.inputs import Reference, read_half_stars
from ratings.prediction.methods import METHODS, Distributions, Rated
from ratings.progress import Progress, silent

UNRATED: Rated = np.empty(0, np.int32), np.empty(0, np.uint8)


def predict_pairs(
    train: Path, known: Path, pairs: Path, films: Path | None, method: str, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each pair, in their order. A person or a film that is unknown is answered from the priors."""
    progress("Reading")
    reference, asked = Reference.read(train, films), read_pairs_table(pairs)
    strangers = dict(reference.strangers(read_half_stars(known)))
    scorer = METHODS[method](reference, progress)
    progress(f"Scoring {len(asked):,} pairs")
    columns, chances = reference.columns(asked.film), np.empty((len(asked), HALF_STARS.size))
    for user, positions in asked.groupby("user").indices.items():
        chances[positions] = scorer.distributions(strangers.get(str(user), UNRATED), columns[positions])
    return _table(asked.user.to_numpy(), asked.film.to_numpy(), chances)


def predict_top(
    train: Path,
    known: Path,
    films: Path | None,
    method: str,
    limit: int,
    query: Query = "excellent",
    alpha: float = 1.0,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Each person's best unrated films, best first, from all those that `train` or `films` names."""
    progress("Reading")
    reference = Reference.read(train, films)
    strangers = dict(reference.strangers(read_half_stars(known)))
    scorer = METHODS[method](reference, progress)
    progress(f"Ranking for {len(strangers):,} people")
    allowed = np.arange(reference.ratings.n_films) < len(reference.film_ids)
    users: list[str] = []
    columns, chances = [np.empty(0, np.int32)], [np.empty((0, HALF_STARS.size))]
    for user, rated in strangers.items():
        best, distributions = scorer.best(rated, query, alpha, allowed, limit)
        users += [user] * len(best)
        columns.append(best)
        chances.append(distributions.astype(np.float64))
    return _table(users, reference.film_ids[np.concatenate(columns)], np.concatenate(chances))


def _table(users: ArrayLike, films: ArrayLike, chances: Distributions) -> pd.DataFrame:
    by_level = {f"p{stars:.1f}": column for stars, column in zip(HALF_STARS.steps, chances.T, strict=True)}
    return pd.DataFrame({"userId": users, "movieId": films, **by_level})
