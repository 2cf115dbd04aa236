"""Answers for the whole catalogue at once, as flat lists of whole numbers."""

from typing import Any

import numpy as np

from ratings.answers.scorers import Scorer, Scores
from ratings.snapshots import LoadedSnapshot

# What a chance of 1 is written as.
UNIT = 10_000


def compact_predictions(snapshot: LoadedSnapshot, scorer: Scorer) -> dict[str, Any]:
    scores = scorer.scores()
    return {
        "version": snapshot.version,
        "basis": _best_basis(snapshot, scorer, scores),
        "unit": UNIT,
        "films": snapshot.films.ids.tolist(),
        "distributions": np.rint(scores.distributions * UNIT).astype(np.int32).ravel().tolist(),
        "support": scores.support.tolist(),
    }


def _best_basis(snapshot: LoadedSnapshot, scorer: Scorer, scores: Scores) -> str:
    """That of the film with the most behind it."""
    if not len(snapshot.films):
        return "nothing"
    column = int((scores.support if scores.support.any() else snapshot.population.raters).argmax())
    return scorer.grounds(column, int(scores.support[column]))[0]
