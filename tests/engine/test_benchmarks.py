import numpy as np
import pytest

from benchmarks.generate import generate
from benchmarks.measure import Measured, race, table
from ratings.engine.evaluation import reveal, rmse, split_people
from ratings.engine.neighbours import NeighbourSettings, Population, find_neighbours, knn_predictions


@pytest.fixture(scope="module")
def made():
    return generate(600, 2000, 40_000, seed=1)


def test_the_generator_repeats_itself_and_gives_what_was_asked(made):
    assert (made.n_people, made.n_films, len(made)) == (600, 2000, 40_000)
    assert (np.diff(made.rows.astype(np.int64) * made.n_films + made.columns) > 0).all()
    assert np.array_equal(generate(600, 2000, 40_000, seed=1).levels, made.levels)
    assert not np.array_equal(generate(600, 2000, 40_000, seed=2).levels, made.levels)


def test_a_few_people_and_films_hold_much_of_the_ratings(made):
    raters = np.sort(np.bincount(made.columns, minlength=made.n_films))
    assert raters[-200:].sum() > 0.45 * len(made)
    assert made.sizes.min() >= 20
    assert made.sizes.max() > 10 * np.median(made.sizes)


def test_the_planted_tastes_can_be_learnt(made):
    rng = np.random.default_rng(0)
    training, newcomers = split_people(made, [0.7, 0.3], rng)
    population, (known, hidden) = Population.of(training), reveal(newcomers, 40, rng)
    predicted, means = [], []
    for row in range(known.n_people):
        (columns, levels), wanted = known.person(row), hidden.person(row)[0]
        neighbours = find_neighbours(population, columns, levels, NeighbourSettings())
        predicted.extend(knn_predictions(population, neighbours, levels, wanted))
        means.extend([made.scale.values[levels].mean()] * len(wanted))
    assert rmse(predicted, hidden.values) < rmse(means, hidden.values)


def test_more_ratings_than_fit_are_refused():
    with pytest.raises(ValueError, match="quarter"):
        generate(10, 10, 101)


def test_the_table_says_which_targets_were_missed():
    ours = Measured(0.5, 200_000_000)
    peers = [Measured(20.0, 10**9), Measured(5.0, 10**9), None]
    met, missed, alone = table(race("Index", ours, "Peer", peer, 25) for peer in peers).splitlines()[2:]
    assert [cell.strip() for cell in met.split("|")[1:-1]] == [
        *("Index", "500 ms, 200 MB", "Peer: 20 s, 1.00 GB", "40.0×", "25× faster", "met")
    ]
    assert "MISSED" in missed
    assert "not installed" in alone
