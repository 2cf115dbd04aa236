"""Each short cut in scoring against the long way."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ratings.engine import taste
from ratings.engine.scale import HALF_STARS, QUERIES
from ratings.engine.taste.person import fold_in_everyone
from tests.taste.planted import FILMS, PLACE, planted, planted_model, rated

profiles = st.dictionaries(st.integers(0, FILMS - 1), st.sampled_from(HALF_STARS.steps), max_size=30).map(rated)


@given(profiles)
def test_folding_in_is_bayesian_linear_regression(profile):
    model, (columns, levels) = planted_model(), profile
    person, design = taste.fold_in(model, columns, levels), model.factors[columns]
    weighted = design.T / (model.noise[0] + model.noise[1] * model.doubt[columns])
    pull = weighted @ (levels * 4.0 / 9 - 2) + model.prior_precision @ person.prior_taste[0]
    assert_allclose(person.taste[0], np.linalg.solve(weighted @ design + model.prior_precision, pull), atol=1e-3)


@given(profiles, st.sampled_from(QUERIES), st.sampled_from([0, 0.4, 1]), st.integers(0, 130), st.integers(1, 4))
def test_the_top_is_that_of_scoring_every_film(profile, query, alpha, limit, every):
    model, allowed = planted_model(), np.arange(FILMS) % every == 0
    person = taste.fold_in(model, *profile)
    chances = taste.distributions(model, person)
    scores = (chances @ HALF_STARS.mask(query)) * taste.familiarity(model, person) ** alpha
    offered = np.setdiff1d(np.flatnonzero(allowed), profile[0])
    columns, found = taste.recommend(model, *profile, query=query, alpha=alpha, allowed=allowed, limit=limit)
    assert set(columns) <= set(offered)
    assert_allclose(scores[columns], np.sort(scores[offered])[::-1][:limit], rtol=1e-4)
    assert_allclose(found, chances[columns], atol=1e-5)


def test_leaving_one_out_is_folding_in_the_others(model):
    columns, levels = planted(3, seed=5).person(2)
    others = (taste.fold_in(model, np.delete(columns, at), np.delete(levels, at)) for at in range(len(columns)))
    plain = [taste.expected(model, person, [column])[0] for person, column in zip(others, columns, strict=True)]
    assert_allclose(taste.leave_one_out(model, columns, levels), plain, atol=1e-3)


def test_folding_everyone_in_is_folding_in_each(model):
    ratings = planted(5, seed=3)
    ratings = ratings.where(ratings.rows != 2)
    everyone = fold_in_everyone(model, ratings)
    for row in range(ratings.n_people):
        for name, values in vars(taste.fold_in(model, *ratings.person(row))).items():
            assert_allclose(getattr(everyone, name)[row], values[0], atol=1e-3, err_msg=name)


def test_the_slider_moves_from_well_known_films_to_likely_ones(model):
    profile = rated({1: 2, 2: 4.5, 3: 2, 4: 4})
    familiar, adventurous = (taste.recommend(model, *profile, alpha=alpha, limit=10) for alpha in (1, 0))
    assert PLACE[familiar[0]].mean() < PLACE[adventurous[0]].mean() - 5
    assert familiar[1][:, 8:].sum() < adventurous[1][:, 8:].sum()
