"""Trains a taste model: on all ratings for the films' numbers, and on parts of them to calibrate the heads."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ratings.engine.facts import FilmFacts
from ratings.engine.matrix import Ratings
from ratings.engine.taste.model import TasteModel
from ratings.progress import Progress, silent

# The rank grows with the square root of the number of ratings, from the least at so many ratings to the most.
LEAST_RANK, MOST_RANK, RATINGS_AT_LEAST_RANK = 12, 40, 90_000
# Every person and rated film holds a triangle of rank²/2 numbers. More than this in all would take over 4 GB.
MOST_COVARIANCE_CELLS = 150_000_000
CALIBRATION_PAIRS = 60_000
# The newest films that hold this share of the ratings are held out, unless that takes more than the second share.
NEWEST_SHARE, MOST_NEWEST_SHARE = 0.15, 0.6


@dataclass(frozen=True)
class TasteSettings:
    """The model's sizes. Its strengths are not settings: training learns them from the ratings."""

    embedding_rank: int = 48
    # `None` follows the number of ratings.
    factor_rank: int | None = None
    sweeps: int | None = None
    # The heads are fitted on people whom the factors never saw: `folds` parts, until `held_people` have had a turn.
    # With no people they keep their starting weights, and only `point_predictions` is worth reading.
    folds: int = 3
    held_people: int = 1500
    seed: int = 0
    # Whether the ratings are public, or have passed the crossing. If not, a film with under LEAST_RATERS raters is
    # published with its priors alone, since their ratings could be read back from its factors.
    public: bool = False

    def __post_init__(self) -> None:
        for name, least in {"embedding_rank": 1, "factor_rank": 1, "sweeps": 1, "folds": 2, "held_people": 0}.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise ValueError(f"The taste model's {name} must be at least {least}, not {value}.")

    def sizes(self, ratings: Ratings) -> tuple[int, int]:
        """The factors' rank and the number of sweeps for these ratings."""
        wanted = LEAST_RANK * math.sqrt(len(ratings) / RATINGS_AT_LEAST_RANK)
        rows = ratings.n_people + min(ratings.n_films, len(ratings)) + 1
        affordable = min(wanted, math.sqrt(2 * MOST_COVARIANCE_CELLS / rows), MOST_RANK)
        rank = self.factor_rank or max(LEAST_RANK, 4 * int(affordable / 4))
        return rank, self.sweeps or 6 + max(rank, LEAST_RANK) // 2


DEFAULTS, PUBLIC = TasteSettings(), TasteSettings(public=True)


def train(
    ratings: Ratings, facts: FilmFacts, settings: TasteSettings = DEFAULTS, progress: Progress = silent
) -> TasteModel:
    """The same ratings and settings give the same model. Any number of people and films will do, even none."""
    # Numba and SciPy's optimiser are slow to import, and a web process only scores.
    from ratings.engine.taste import calibration
    from ratings.engine.taste.films import fit_films
    from ratings.engine.taste.kernels import Draws

    rank, sweeps = settings.sizes(ratings)
    settings = replace(settings, factor_rank=rank, sweeps=sweeps)
    # The matrices are too small for threads to pay, and a rebuild shares its machine with the site.
    with threadpool_limits(1):
        progress("Learning the films")
        model = fit_films(ratings, facts, settings)
        if not settings.held_people:
            return model
        draws = Draws.of(ratings, facts.film_keys, settings.seed)
        people = calibration.validation_people(ratings, draws)
        fold_of = (draws.by_person("fold")[people, 0] * settings.folds).astype(int)
        folds = min(settings.folds, math.ceil(settings.folds * settings.held_people / max(len(people), 1)))
        examples, everyone, all_films = [], np.arange(ratings.n_people), np.ones(ratings.n_films, np.bool_)
        visitors = 0
        for fold in range(folds):
            progress(f"Calibrating on people held out, {fold + 1} of {folds}")
            held = people[fold_of == fold][: settings.held_people]
            inner = fit_films(ratings.people(np.setdiff1d(everyone, held)), facts, settings)
            pairs, visitors = CALIBRATION_PAIRS // folds, visitors + len(held)
            examples.append(calibration.holdout_examples(inner, ratings, draws, held, all_films, pairs))

        people, by_year = people[: settings.held_people], None
        if (newest := _newest_films(ratings.people(people), facts.years)).any():
            progress("Calibrating on the newest films held out")
            # The facts foretell only the strongest factors, so a small model shows how well they do.
            small = replace(settings, factor_rank=min(rank, LEAST_RANK), sweeps=min(sweeps, LEAST_RANK))
            inner = fit_films(ratings.where(~newest[ratings.columns]), facts, small)
            # Those who rated none of these films had stopped before they came out.
            chosen = ratings.people(people)
            held = people[np.unique(chosen.rows[newest[chosen.columns]])]
            by_year = calibration.holdout_examples(inner, ratings, draws, held, newest, CALIBRATION_PAIRS // 4)
        return calibration.calibrated(model, examples, visitors, by_year)


def _newest_films(ratings: Ratings, years: NDArray[np.int16]) -> NDArray[np.bool_]:
    """(films,): those of the latest years that together hold NEWEST_SHARE of these ratings. None if years are few."""
    rated = years[ratings.columns]
    if not (dated := rated[rated > 0]).size:
        return np.zeros(len(years), np.bool_)
    first = np.quantile(dated, 1 - NEWEST_SHARE, method="lower")
    return (years >= first) & (years <= dated.max()) & ((dated >= first).mean() <= MOST_NEWEST_SHARE)
