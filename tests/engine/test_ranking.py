import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ratings.engine.ranking import popularity, top_columns


@given(st.integers(0, 1000), st.sampled_from([0, 7, 2000]), st.sampled_from([0, 0.5, 1]), st.integers(0, 40))
def test_the_top_is_that_of_a_full_stable_sort(seed, films, alpha, limit):
    rng = np.random.default_rng(seed)
    chances, familiarity = rng.integers(0, 20, (2, films)) / 20
    allowed = rng.random(films) < rng.choice([0.005, 0.5, 1])
    order = np.argsort(-chances * familiarity**alpha, kind="stable")
    assert top_columns(chances, familiarity, alpha, allowed, limit).tolist() == order[allowed[order]][:limit].tolist()


def test_the_slider_moves_from_well_known_films_to_likely_ones():
    chances, familiarity = np.array([0.9, 0.4]), popularity(np.array([0, 300]), people=600)
    assert [top_columns(chances, familiarity, alpha, None, 2).tolist() for alpha in (1, 0)] == [[1, 0], [0, 1]]
