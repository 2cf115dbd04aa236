"""Learns what a newcomer's choice of films says of their taste, before any of their ratings is read."""

from dataclasses import replace

import numpy as np

from ratings.engine.matrix import Ratings
from ratings.engine.taste.episodes import reveal, stand_ins
from ratings.engine.taste.factors import Factors, pooled_covariance
from ratings.engine.taste.links import Links
from ratings.engine.taste.model import Array, TasteModel
from ratings.engine.taste.person import habits
from ratings.engine.taste.priors import Regression
from ratings.engine.taste.tally import film_traits

MOST_PEOPLE = 5000
EPISODES = 4
STEPS = 4


def habits_of(model: TasteModel, by_person: Links) -> list[Array]:
    trust = by_person.seen_trust
    eras = np.eye(len(model.era_shares), dtype=np.float32)[model.eras]
    traits = by_person.sums(trust, film_traits(model, slice(None)))
    return habits(model, by_person.totals(trust), traits, by_person.sums(trust, eras))


def with_newcomer_prior(model: TasteModel, ratings: Ratings, factors: Factors, rng: np.random.Generator) -> TasteModel:
    """Regresses the taste that all of a person's ratings show on the habits that a few of them show."""
    people = stand_ins(ratings, rng)[:MOST_PEOPLE]
    rows = np.tile(people, EPISODES)
    groups = habits_of(model, Links.by_person(reveal(ratings.people(rows), rng)[0]))
    # One starting penalty must suit every group, so those that vary with the films are brought to one size.
    gains = [3.0, 3.0, *(1 / (3 * np.sqrt(group.var(0).sum()) + 3e-3) if len(rows) else 1 for group in groups[2:])]
    targets = factors.tastes[rows] - model.typical_taste
    regression = Regression([gain * group for gain, group in zip(gains, groups, strict=True)], targets.shape[1], 100)
    precision = 1 / EPISODES / ((targets**2).sum(0) / (len(rows) + 1) + 1e-3)
    for _ in range(STEPS):
        regression.step((targets - regression.means) * precision, np.broadcast_to(precision, targets.shape), adapt=True)
    weights = regression.weights * (regression.membership @ gains)[:, None]
    weights[0] += model.typical_taste
    covariance = pooled_covariance(targets - regression.means, factors.taste_covariances[people])
    return replace(
        model, prior_weights=weights.astype(np.float32), prior_precision=np.linalg.inv(covariance).astype(np.float32)
    )
