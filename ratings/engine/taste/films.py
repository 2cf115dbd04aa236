"""Learns all of the model but its two heads.

Each step reads the rounded numbers that the steps before it publish, so that rounding costs next to nothing.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ratings.engine.facts import FilmFacts
from ratings.engine.matrix import Ratings
from ratings.engine.taste.embedding import embed
from ratings.engine.taste.factors import Features, fit_factors, usual_taste
from ratings.engine.taste.kernels import Floats
from ratings.engine.taste.links import Links
from ratings.engine.taste.model import FACTOR_STEP, POPULARITY_STEP, SCALES_TO_HALVE, TasteModel, unit_genres
from ratings.engine.taste.newcomers import habits_of, with_newcomer_prior
from ratings.engine.taste.settings import LEAST_RATERS, TasteSettings

ERAS = 24
LARGEST_EMBEDDING_CODE = 31
LARGEST_HISTOGRAM = 250
# Every film counts as seen this often, so that averages exist where nobody has rated anything.
TRACE = 0.01


def fit_films(ratings: Ratings, facts: FilmFacts, settings: TasteSettings) -> TasteModel:
    rng = np.random.default_rng(settings.seed)
    by_person = Links.by_person(ratings)
    by_film = by_person.turned(ratings.n_films)
    known, seen = by_film.sizes >= LEAST_RATERS, by_film.totals(by_film.seen_trust)
    embedding = embed(by_person, by_film, known, settings.embedding_rank, rng)
    model = _described(ratings, facts, by_film, embedding, settings.factor_rank)

    habits = habits_of(model, by_person)
    habits[2] /= np.sqrt((habits[2] ** 2).sum() / max(ratings.n_people, 1)) + 1e-6
    factors = fit_factors(by_person, by_film, _film_features(model, facts.years, seen), habits, settings, rng)
    published = np.where(known[:, None], factors.films, factors.film_priors)
    voices = np.sqrt(by_person.totals(by_person.value_trust))
    model = replace(
        model,
        factor_codes=np.clip(np.rint(published / FACTOR_STEP), -127, 127).astype(np.int8),
        noise=np.array([factors.noise, factors.film_noise], np.float32),
        typical_taste=(voices @ factors.tastes + usual_taste(settings.factor_rank)) / (voices.sum() + 1),
    )
    return with_newcomer_prior(model, ratings, factors, rng)


def _described(ratings: Ratings, facts: FilmFacts, by_film: Links, embedding: Floats, rank: int) -> TasteModel:
    """A model with the counts, the facts and the embedding, and blanks for what is yet to be fitted."""
    seen, levels, blank = by_film.totals(by_film.seen_trust), ratings.scale.size, np.zeros(0, np.float32)
    cells = ratings.columns * np.int64(levels) + ratings.levels
    counts = np.bincount(cells, ratings.value_trust, ratings.n_films * levels).reshape(-1, levels)
    histograms = counts / np.maximum(counts.sum(1, keepdims=True) / LARGEST_HISTOGRAM, 1)
    steps = np.abs(embedding).max(1) / LARGEST_EMBEDDING_CODE + 1e-12
    scales = np.clip(np.floor(-SCALES_TO_HALVE * np.log2(steps)), 0, 255)
    eras, genre_bits = _eras(facts.years, seen), np.packbits(facts.genres, axis=1, bitorder="little")
    return TasteModel(
        scale=ratings.scale,
        raters=by_film.sizes.astype(np.uint32),
        popularity_codes=np.rint(np.log1p(seen) / POPULARITY_STEP).astype(np.uint8),
        eras=eras,
        genre_bits=genre_bits,
        histograms=np.rint(histograms * (by_film.sizes >= LEAST_RATERS)[:, None]).astype(np.uint8),
        embedding_codes=np.rint(embedding * np.exp2(scales / SCALES_TO_HALVE)[:, None]).astype(np.int8),
        embedding_scales=scales.astype(np.uint8),
        factor_codes=np.zeros((ratings.n_films, rank), np.int8),
        overall=_shares(counts.sum(0) + 1),
        era_shares=_shares(np.bincount(eras, seen + TRACE, ERAS + 1) + TRACE),
        genre_means=_shares(seen + TRACE) @ unit_genres(genre_bits),
        noise=blank,
        typical_taste=np.zeros(rank + 1, np.float32),
        prior_weights=blank,
        prior_precision=blank,
        rating_head=blank,
        seen_head=blank,
    )


def _film_features(model: TasteModel, years: NDArray[np.int16], seen: Floats) -> Features:
    """What a film's factors are expected from: its fame and age, its audience, its genres and its era."""
    known, dated = model.raters >= LEAST_RATERS, years > 0
    lengths = np.linalg.norm(model.embedding, axis=1, keepdims=True)
    popularity = model.popularity - _shares(seen + TRACE) @ model.popularity
    age = np.zeros(model.n_films)
    age[dated] = np.log(years.max(initial=0) + 5.0 - years[dated])
    age[dated] -= _shares(seen[dated] + TRACE) @ age[dated]
    return [
        np.ones((model.n_films, 1), np.float32),
        np.column_stack([popularity / 2, model.doubt, age, age**2]),
        model.embedding / (lengths + (np.median(lengths[known]) if known.any() else 1) + 1e-9),
        model.genres - model.genre_means,
        np.eye(ERAS + 1, dtype=np.float32)[model.eras],
    ]


def _eras(years: NDArray[np.int16], seen: Floats) -> NDArray[np.uint8]:
    """Bands of years, numbered from 1, narrowest where most is seen. 0 stands for an unknown year."""
    dated = years > 0
    if not dated.any():
        return np.zeros(len(years), np.uint8)
    weights = np.sqrt(seen[dated]) + TRACE
    edges = np.quantile(years[dated], np.arange(1, ERAS) / ERAS, weights=weights, method="inverted_cdf")
    return np.where(dated, 1 + np.searchsorted(np.unique(edges), years), 0).astype(np.uint8)


def _shares(amounts: NDArray[np.floating]) -> Floats:
    return (amounts / amounts.sum(dtype=np.float64)).astype(np.float32)
