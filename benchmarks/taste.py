"""Training the taste model: beside Surprise's SVD++, and as the ratings grow."""

from collections.abc import Iterator

import numpy as np

from benchmarks.generate import generate
from benchmarks.measure import Row, cost, isolated, race, timed
from benchmarks.neighbours import MILLION, Shape
from benchmarks.peers import for_surprise, installed
from ratings.datasets import read_dataset
from ratings.engine import taste
from ratings.engine.evaluation import rmse
from ratings.engine.facts import FilmFacts
from ratings.engine.matrix import Ratings
from ratings.progress import Progress

# As in MovieLens 10M.
TEN_MILLION: Shape = (70_000, 10_700, 10_000_000)
HIDDEN_SHARE = 0.2


def rows(progress: Progress, small: Shape = MILLION, large: Shape = TEN_MILLION) -> Iterator[Row]:
    progress("Training taste")
    # Compiling takes memory that no later run needs, so a process of its own does it first.
    isolated(our_training, (50, 200, 1_000))
    ours, larger = isolated(our_training, small), isolated(our_training, large)
    progress("Fitting Surprise's SVD++, which takes minutes")
    peer = isolated(surprise_training, small) if installed("surprise") else None
    yield race(f"Training taste: {small[2]:,} ratings", ours, "Surprise SVD++", peer, 10)

    progress("Comparing errors on the demo's real ratings")
    yield error_row()

    growth, limit = larger.result / ours.result, 1.2 * large[2] / small[2]
    met = growth <= limit and larger.peak_bytes < 4e9
    yield Row(
        f"Training taste: {large[2]:,} ratings", cost(larger), "", f"{growth:.1f}× the time", f"{limit:g}×, 4 GB", met
    )


def made_up_facts(films: int) -> FilmFacts:
    """Years and genres that tell nothing, but cost as much to learn from and to send as real ones."""
    rng = np.random.default_rng(0)
    return FilmFacts((2023 - rng.exponential(25, films).clip(0, 120)).astype(np.int16), rng.random((films, 19)) < 0.1)


def our_training(shape: Shape) -> float:
    """Everything that a rebuild does for the model: the rehearsals, the final fit and the calibration."""
    ratings, facts = generate(*shape), made_up_facts(shape[1])
    # This loads the libraries and the compiled kernels.
    taste.train(ratings.people([0]), facts)
    return timed(lambda: taste.train(ratings, facts))[0]


def surprise_training(shape: Shape) -> float:
    """With its default settings, but for the cache, which makes it faster."""
    from surprise import SVDpp

    trainset = for_surprise(generate(*shape))
    return timed(lambda: SVDpp(cache_ratings=True, random_state=0).fit(trainset))[0]


def error_row() -> Row:
    ratings, facts = read_dataset("demo").matrix()
    hide = np.random.default_rng(0).random(len(ratings)) < HIDDEN_SHARE
    known, hidden = ratings.where(~hide), ratings.where(hide)
    work, ours = "RMSE on a fifth of the demo's real ratings", our_error(known, hidden, facts)
    if not installed("surprise"):
        return Row(work, f"{ours:.3f}", "Surprise SVD++: not installed", target="lower")
    peer = surprise_error(known, hidden)
    return Row(work, f"{ours:.3f}", f"Surprise SVD++: {peer:.3f}", target="lower", met=ours < peer)


def our_error(known: Ratings, hidden: Ratings, facts: FilmFacts) -> float:
    model = taste.train(known, facts)
    guesses = [
        taste.expected(model, taste.fold_in(model, *known.person(row)), hidden.person(row)[0])
        for row in range(known.n_people)
    ]
    return rmse(np.concatenate(guesses), hidden.values)


def surprise_error(known: Ratings, hidden: Ratings) -> float:
    from surprise import SVDpp

    model = SVDpp(cache_ratings=True, random_state=0).fit(for_surprise(known))
    pairs = zip(hidden.rows.tolist(), hidden.columns.tolist(), strict=True)
    return rmse([model.predict(row, column).est for row, column in pairs], hidden.values)
