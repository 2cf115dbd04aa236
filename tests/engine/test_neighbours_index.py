"""The index and the scorer on real ratings."""

import numpy as np
import pytest

from privacy.blur.crowd import blur_everyone
from privacy.blur.world import World
from ratings.engine.evaluation import Reliability, reveal, split_people
from ratings.engine.labels import PolicyLabel
from ratings.engine.matrix import Ratings
from ratings.engine.neighbours import (
    NeighbourIndex,
    NeighbourSettings,
    Population,
    build_index,
    distributions,
    find_neighbours,
    recommend,
)
from ratings.engine.neighbours.similarity import overlaps
from ratings.engine.neighbours.votes import vote_on_levels, vote_on_query
from ratings.engine.trust import with_trust

SETTINGS = NeighbourSettings()


@pytest.fixture(scope="module")
def population(demo):
    return Population.of(demo[0])


def mapped(arrays, folder):
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return {name: np.load(folder / f"{name}.npy", mmap_mode="r") for name in arrays}


def test_joined_shards_equal_a_single_build(population):
    rows = np.random.default_rng(0).permutation(population.n_people)
    shards = [build_index(population, part, SETTINGS) for part in np.split(rows, [1, 1, 300])]
    whole, joined = build_index(population, rows, SETTINGS), NeighbourIndex.join(shards)
    for name, array in whole.arrays().items():
        np.testing.assert_array_equal(joined.arrays()[name], array, strict=True)
    assert np.diff(whole.indptr).max() == SETTINGS.k
    assert not any(row in whole.neighbours(position).rows for position, row in enumerate(rows))


def test_a_memory_mapped_snapshot_answers_alike_with_no_copy_and_no_new_compiling(population, tmp_path):
    index, own = build_index(population, [7], SETTINGS), population.person(7)
    best, answer = recommend(population, index.neighbours(0), *own, SETTINGS)
    files = mapped(population.arrays() | index.arrays(), tmp_path)
    loaded, stored = Population.from_arrays(files), NeighbourIndex.from_arrays(files).neighbours(0)

    assert loaded.scale == population.scale
    assert np.shares_memory(loaded.by_film.offsets, files["film_offsets"])
    assert np.shares_memory(loaded.histograms, files["histograms"])
    for neighbours in (stored, find_neighbours(loaded, *loaded.person(7), SETTINGS, exclude=7)):
        best_again, answer_again = recommend(loaded, neighbours, *own, SETTINGS)
        assert np.array_equal(best_again, best)
        assert np.array_equal(answer_again.distributions, answer.distributions)
    assert [len(kernel.signatures) for kernel in (overlaps, vote_on_levels, vote_on_query)] == [1, 1, 1]


def excellent_bar_error(site, known, hidden):
    population, mask, chances = Population.of(site), site.scale.mask("excellent"), []
    for row in range(known.n_people):
        own = known.person(row)
        neighbours = find_neighbours(population, *own, SETTINGS)
        chances.append(
            distributions(population, neighbours, *own, SETTINGS, hidden.person(row)[0]).distributions @ mask
        )
    return Reliability.of(np.concatenate(chances), mask[hidden.levels]).error


def test_members_who_swap_their_ratings_for_fives_do_not_spoil_the_bars(demo):
    rng, label = np.random.default_rng(100), PolicyLabel("positive", 0.9)
    corpus, members, newcomers = split_people(demo[0], [0.35, 0.35, 0.3], rng)
    site = Ratings.stack([corpus, blur_everyone(members, label, World.of(corpus, demo[1]), 0).ratings])
    labels = [None] * corpus.n_people + [label] * members.n_people
    known, hidden = reveal(newcomers, 10, rng)
    assert excellent_bar_error(with_trust(site, labels), known, hidden) < 0.05
    assert excellent_bar_error(site, known, hidden) > 0.15
