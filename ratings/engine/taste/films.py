"""Learns the film side of the model: everything but the two heads."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ratings.engine.facts import FilmFacts
from ratings.engine.matrix import Ratings
from ratings.engine.taste.embedding import embed
from ratings.engine.taste.episodes import reveal
from ratings.engine.taste.factors import _cells, fit_factors
from ratings.engine.taste.links import Links
from ratings.engine.taste.model import FACTOR_STEP, POPULARITY_STEP, TasteModel
from ratings.engine.taste.person import film_traits, habits
from ratings.engine.taste.priors import Regression
from ratings.engine.taste.settings import LEAST_RATERS, TasteSettings

ERAS = 24
K = dict(pen=100.0, infl=1.0)


def fit_films(ratings: Ratings, facts: FilmFacts, settings: TasteSettings) -> TasteModel:
    rng = np.random.default_rng(settings.seed)
    by_person, by_film = Links.both_ways(ratings)
    raters, seen = by_film.sizes, by_film.totals(by_film.seen_trust)
    known = raters >= LEAST_RATERS
    embedding = embed(by_person, by_film, known, settings.embedding_rank, rng)
    scales = np.clip(np.floor(-8 * np.log2(np.abs(embedding).max(1) / 31 + 1e-12)), 0, 255)
    counts = np.bincount(
        ratings.columns * np.int64(ratings.scale.size) + ratings.levels,
        by_person.value_trust,
        ratings.n_films * ratings.scale.size,
    ).reshape(-1, ratings.scale.size)
    eras = _eras(facts.years, seen)
    size, empty = settings.factor_rank + 1, np.zeros(0, np.float32)
    overall = counts.sum(0) + 1
    era_shares = np.bincount(eras, seen + 0.01, ERAS + 1) + 0.01
    model = TasteModel(
        scale=ratings.scale,
        raters=raters.astype(np.uint32),
        popularity_codes=np.rint(np.log1p(seen) / POPULARITY_STEP).astype(np.uint8),
        eras=eras,
        genre_bits=np.packbits(facts.genres, axis=1, bitorder="little"),
        histograms=np.rint(known[:, None] * counts / np.maximum(counts.sum(1, keepdims=True) / 250, 1)).astype(
            np.uint8
        ),
        embedding_codes=np.rint(embedding * np.exp2(scales / 8)[:, None]).astype(np.int8),
        embedding_scales=scales.astype(np.uint8),
        factor_codes=np.zeros((ratings.n_films, size - 1), np.int8),
        overall=(overall / overall.sum()).astype(np.float32),
        era_shares=(era_shares / era_shares.sum()).astype(np.float32),
        genre_means=empty,
        noise=empty,
        typical_taste=np.zeros(size, np.float32),
        prior_weights=empty,
        prior_precision=empty,
        rating_head=empty,
        seen_head=empty,
    )
    model = replace(
        model, genre_means=((seen + 0.01) @ model.genres / (seen.sum() + 0.01 * len(seen) + 1e-6)).astype(np.float32)
    )
    lengths = np.linalg.norm(model.embedding, axis=1, keepdims=True)
    unit = model.embedding / (lengths + (np.median(lengths[known]) if known.any() else 0) + 1e-9)
    popularity = model.popularity - np.average(model.popularity, weights=seen + 0.01)
    age = np.where(facts.years > 0, np.log(facts.years.max() + 5.0 - facts.years), 0)
    age = np.where(facts.years > 0, age - np.average(age, weights=(seen + 0.01) * (facts.years > 0) + 1e-9), 0)
    film_features = [
        np.ones((ratings.n_films, 1)),
        np.column_stack([popularity / 2, model.doubt, age, age**2]),
        unit,
        model.genres - model.genre_means,
        np.eye(ERAS + 1)[eras],
    ]
    factors = fit_factors(
        by_person, by_film, film_features, _habits(model, by_person), settings.factor_rank, settings.sweeps, rng
    )
    published = np.where(known[:, None], factors.films, factors.film_priors)
    weights = by_person.totals(by_person.value_trust) ** 0.5
    typical = (weights @ factors.people.means + np.r_[0.5, 1, np.zeros(size - 2)]) / (weights.sum() + 1)
    model = replace(
        model,
        factor_codes=np.clip(np.rint(published / FACTOR_STEP), -127, 127).astype(np.int8),
        noise=np.array([factors.noise, factors.film_noise], np.float32),
        typical_taste=typical.astype(np.float32),
    )
    return _with_person_prior(model, ratings, factors, rng)


def _habits(model, by_person):
    trust = by_person.seen_trust
    traits = by_person.sums(trust, film_traits(model, slice(None)))
    groups = habits(
        model,
        by_person.totals(trust),
        traits,
        by_person.sums(trust, np.eye(len(model.era_shares), dtype=np.float32)[model.eras]),
    )
    groups[2] = (
        groups[2] / (np.sqrt((groups[2] ** 2).sum() / max(len(traits), 1)) + 1e-6) * (K.setdefault("x", 0) * 0 + 1)
        if K.get("norm", 1) and by_person.indices.size and K.get("inner", 1)
        else groups[2]
    )
    return groups


def _with_person_prior(model, ratings, factors, rng):
    people = rng.permutation(ratings.n_people)[:5000]
    repeats = 4
    rows = np.tile(people, repeats)
    shown, _ = reveal(ratings.people(rows), rng)
    links = Links.both_ways(shown)[0]
    trust = links.seen_trust
    traits = links.sums(trust, film_traits(model, slice(None)))
    groups = habits(
        model,
        links.totals(trust),
        traits,
        links.sums(trust, np.eye(len(model.era_shares), dtype=np.float32)[model.eras]),
    )
    gains = np.concatenate(
        [
            np.full(g.shape[1], 1 / (np.sqrt(g.var(0).sum()) + 1e-3) / 3 if i > 1 and len(g) else 3)
            for i, g in enumerate(groups)
        ]
    )
    size = len(model.typical_taste)
    regression = Regression(groups, size, K["pen"])
    regression.features *= gains.astype(np.float32)
    targets = factors.people.means[rows] - model.typical_taste
    spread = (targets**2).sum(0) / (len(rows) + 1) + 1e-3
    for _ in range(4):
        regression.step(
            (targets - regression.means()) / spread / repeats,
            np.broadcast_to(1 / spread / repeats, targets.shape),
            True,
        )
    left = targets - regression.means()
    start = np.diag([0.2, 0.1] + [0.25] * (size - 2))
    covariance = (left.T @ left / repeats + factors.people.covariances[people].sum(0)[_cells(size)] + 10 * start) / (
        len(people) + 10
    )
    weights = regression.weights * gains[:, None]
    weights[0] += model.typical_taste
    return replace(
        model,
        prior_weights=weights.astype(np.float32),
        prior_precision=np.linalg.inv(covariance * K["infl"]).astype(np.float32),
    )


def _eras(years: NDArray[np.int16], seen) -> NDArray[np.uint8]:
    dated = years > 0
    if not dated.any():
        return np.zeros(len(years), np.uint8)
    edges = np.quantile(
        years[dated], np.arange(1, ERAS) / ERAS, weights=np.sqrt(seen[dated]) + 0.01, method="inverted_cdf"
    )
    return np.where(dated, 1 + np.searchsorted(np.unique(edges), years), 0).astype(np.uint8)
