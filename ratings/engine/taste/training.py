"""Trains a taste model."""

import math
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from ratings.engine.facts import FilmFacts
from ratings.engine.matrix import Ratings
from ratings.engine.taste.episodes import stand_ins
from ratings.engine.taste.model import TasteModel
from ratings.engine.taste.rehearsal import Lesson, rehearse
from ratings.engine.taste.settings import TasteSettings
from ratings.progress import Progress, silent

DEFAULTS = TasteSettings()
LESSON_PAIRS = 60_000


def train(
    ratings: Ratings, facts: FilmFacts, settings: TasteSettings = DEFAULTS, progress: Progress = silent
) -> TasteModel:
    """The same ratings and settings give the same model. Any number of people and films will do, even none."""
    # Numba and SciPy's optimiser are slow to import, and a web process only scores.
    from ratings.engine.taste.calibration import fit_rating_head, fit_seen_head
    from ratings.engine.taste.films import fit_films

    # The matrices are too small for threads to pay, and a rebuild shares its machine with the site.
    with threadpool_limits(1):
        rng = np.random.default_rng(settings.seed)
        order, everyone = stand_ins(ratings, rng), np.arange(ratings.n_people)
        parts = [part[: settings.held_people] for part in np.array_split(order, settings.folds)]
        parts = parts[: math.ceil(settings.held_people / max(len(parts[0]), 1))]
        lessons = []
        for number, held in enumerate(parts, 1):
            progress(f"Rehearsing on people held out, {number} of {len(parts)}")
            inner = fit_films(ratings.people(np.setdiff1d(everyone, held)), facts, settings)
            lessons.append(rehearse(inner, ratings.people(held), LESSON_PAIRS // len(parts), rng))
        progress("Learning the films")
        model = fit_films(ratings, facts, settings)
        progress("Calibrating")
        rating, seen = map(Lesson.joined, zip(*lessons, strict=True))
        return replace(model, rating_head=fit_rating_head(rating, model.overall), seen_head=fit_seen_head(seen))
