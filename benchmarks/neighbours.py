"""The neighbour method beside Surprise and LensKit, on a million ratings."""

import logging
import os
from collections.abc import Iterator

from benchmarks.generate import generate
from benchmarks.measure import Row, isolated, median_seconds, race, timed
from benchmarks.peers import for_lenskit, for_surprise, installed
from ratings.engine.neighbours import (
    NeighbourSettings,
    Population,
    build_index,
    distributions,
    find_neighbours,
    recommend,
)
from ratings.progress import Progress

Shape = tuple[int, int, int]
# People, films and ratings, as in MovieLens 1M.
MILLION: Shape = (6_000, 3_700, 1_000_000)
ASKERS = 200
SETTINGS = NeighbourSettings()


def rows(progress: Progress, shape: Shape = MILLION) -> Iterator[Row]:
    progress("Building the neighbour index")
    # Compiling takes memory that no later run needs, so a process of its own does it first.
    isolated(our_answer, (ASKERS, 200, 5_000), True)
    ours = isolated(our_index, shape)
    progress("Fitting Surprise's KNNWithMeans")
    peer = isolated(surprise_index, shape) if installed("surprise") else None
    yield race(f"Neighbour index: {shape[0]:,} people, {shape[2]:,} ratings", ours, "Surprise KNNWithMeans", peer, 25)

    progress("Scoring the catalogue for one member")
    peer = isolated(lenskit_answer, shape) if installed("lenskit") else None
    for work, indexed in (("One member: every distribution, and the top 20", True), ("… not yet in the index", False)):
        yield race(work, isolated(our_answer, shape, indexed), "LensKit user kNN", peer, 20)


def our_index(shape: Shape) -> float:
    """From the ratings to everyone's neighbours, the transposing included."""
    ratings = generate(*shape)
    build_index(Population.of(ratings), [0], SETTINGS)
    return timed(lambda: build_index(Population.of(ratings), range(ratings.n_people), SETTINGS))[0]


def surprise_index(shape: Shape) -> float:
    from surprise import KNNWithMeans

    trainset = for_surprise(generate(*shape))
    options = {"name": "pearson", "user_based": True, "min_support": SETTINGS.min_common}
    return timed(lambda: KNNWithMeans(k=SETTINGS.k, sim_options=options, verbose=False).fit(trainset))[0]


def our_answer(shape: Shape, indexed: bool) -> float:
    population = Population.of(generate(*shape))
    index = build_index(population, range(ASKERS), SETTINGS)

    def answer(row: int) -> None:
        own = population.person(row)
        neighbours = index.neighbours(row) if indexed else find_neighbours(population, *own, SETTINGS, row)
        distributions(population, neighbours, *own, SETTINGS)
        recommend(population, neighbours, *own, SETTINGS, limit=20)

    return median_seconds(answer, range(ASKERS))


def lenskit_answer(shape: Shape) -> float:
    """Point scores for every film, with LensKit's default settings and without its ranking step."""
    os.environ.update(LK_NUM_THREADS="1", LK_NUM_BACKEND_THREADS="1")
    from lenskit.data import ItemList
    from lenskit.knn import UserKNNScorer
    from lenskit.logging import basic_logging

    basic_logging(logging.WARNING)
    dataset, scorer = for_lenskit(generate(*shape)), UserKNNScorer()
    scorer.train(dataset)
    catalogue = ItemList.from_vocabulary(dataset.items)
    return median_seconds(lambda row: scorer(row, catalogue), range(ASKERS))
