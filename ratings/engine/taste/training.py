"""Trains a taste model."""

from dataclasses import replace

import numpy as np

from ratings.engine.facts import FilmFacts
from ratings.engine.matrix import Ratings
from ratings.engine.taste.model import TasteModel
from ratings.engine.taste.settings import TasteSettings
from ratings.progress import Progress, silent

DEFAULTS = TasteSettings()


def train(
    ratings: Ratings, facts: FilmFacts, settings: TasteSettings = DEFAULTS, progress: Progress = silent
) -> TasteModel:
    # Numba and SciPy's optimiser are slow to import, and a web process only scores.
    from threadpoolctl import threadpool_limits

    from ratings.engine.taste.calibration import fit_rating_head, fit_seen_head, rehearse
    from ratings.engine.taste.films import fit_films

    with threadpool_limits(1):
        rng = np.random.default_rng(settings.seed)
        order = rng.permutation(ratings.n_people)
        parts = [part[: settings.held_people] for part in np.array_split(order, settings.folds)]
        parts = parts[: -(-settings.held_people // max(len(parts[0]), 1))]
        lessons = []
        for held in parts:
            progress("Rehearsing on people held out")
            inner = fit_films(ratings.people(np.setdiff1d(order, held)), facts, settings)
            lessons.append(rehearse(inner, ratings.people(held), 60_000 // len(parts), rng))
        progress("Learning the films")
        model = fit_films(ratings, facts, settings)
        progress("Calibrating")
        rating, seen = (
            [np.concatenate(each, -1) for each in zip(*side, strict=True)] for side in zip(*lessons, strict=True)
        )
        return replace(model, rating_head=fit_rating_head(*rating, model.overall), seen_head=fit_seen_head(*seen))
