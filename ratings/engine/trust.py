"""How far to believe each row of a blurred profile, given the label that it carries.

A label says by what chances a row came to be, so Bayes's rule gives the chance that it is real. With π the shares of
the levels among true ratings, a the amount, and s the shares among false values, a row at level v has

    substitution   real ∝ π(v) (1 − a(v))     false ∝ s(v) Σ π(u) a(u)     a(v) is a in scope, else 0
    decoys         real ∝ π(v) q(film)        false ∝ s(v) a / films       q: the film's share of true ratings
    camouflage     real and false alike, which is its purpose

Under `positive` 0.9, a five counts for about a seventieth and any other value in full.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ratings.engine.labels import PolicyLabel
from ratings.engine.matrix import Ratings
from ratings.engine.scale import Scale
from ratings.engine.substitutes import SUBSTITUTES, Shares, in_scope


def with_trust(ratings: Ratings, labels: Sequence[PolicyLabel | None]) -> Ratings:
    """The ratings with their weights. `labels` has one for each person; `None` stands for true ratings."""
    distinct = list(dict.fromkeys(label for label in labels if label and label.amount))
    if not distinct:
        return ratings
    numbers: dict[PolicyLabel | None, int] = {label: number for number, label in enumerate(distinct)}
    by_person = np.array([numbers.get(label, -1) for label in labels], np.int32)
    blurred = np.repeat(by_person >= 0, ratings.sizes)
    number = np.repeat(by_person[by_person >= 0], ratings.sizes[by_person >= 0])
    columns, levels = ratings.columns[blurred], ratings.levels[blurred]
    kinds = np.array([label.kind for label in distinct])

    counts = np.bincount(ratings.levels, minlength=ratings.scale.size) + 1.0
    counts -= np.bincount(levels[(kinds != "camouflage")[number]], minlength=ratings.scale.size)
    prior = counts / counts.sum()
    odds = np.array([_odds_of_false(label, prior, ratings.scale) for label in distinct], np.float32)[number, levels]
    decoyed = (kinds == "decoy")[number]
    false_shares = np.array([label.amount / (1 + label.amount) for label in distinct])
    odds[decoyed] /= _commonness(ratings, false_shares[number[decoyed]].sum())[columns[decoyed]]
    real = 1 / (1 + odds)

    value_trust, seen_trust = np.ones((2, len(ratings)), np.float32)
    value_trust[blurred] = real * np.array([_balance(label, ratings.scale) for label in distinct])[number, levels]
    seen_trust[blurred] = np.where((kinds == "substitution")[number], 1, real)
    return replace(ratings, value_trust=value_trust, seen_trust=seen_trust)


def _predicted(prior: Shares) -> Shares:
    """Predictions lie about the mean, with a third or so of the ratings' variance."""
    offsets = np.arange(len(prior)) - prior @ np.arange(len(prior))
    bell = np.exp(-1.5 * offsets**2 / (prior @ offsets**2 + 0.25))
    return bell / bell.sum()


# The weight of each level among a policy's false values. Those not listed make values that look like real ones.
FALSE_VALUES: dict[str, Callable[[Shares], Shares]] = SUBSTITUTES | {
    "rr": np.ones_like,
    "rrs": _predicted,
    "mix": lambda prior: 0.7 * _predicted(prior) + 0.3 / len(prior),
}


def _odds_of_false(label: PolicyLabel, prior: Shares, scale: Scale) -> Shares:
    """(levels,). For a decoy policy, on a film of average commonness."""
    false = FALSE_VALUES.get(label.name, np.copy)(prior)
    lift = false / false.sum() / prior
    if label.kind != "substitution":
        return lift * (label.amount if label.kind == "decoy" else 1)
    replaced = label.amount * in_scope(label.scope, scale)
    return lift * (prior @ replaced) / (1 - replaced)


def _balance(label: PolicyLabel, scale: Scale) -> Shares:
    """A scope thins its own levels only. The others are thinned to match, or the real rows would lean away from it."""
    if label.kind != "substitution":
        return np.ones(scale.size)
    return np.where(in_scope(label.scope, scale), 1, 1 - label.amount)


def _commonness(ratings: Ratings, decoys: float) -> NDArray[np.float64]:
    """(films,), of mean 1: each film's ratings, less an even share of the decoys and that share's chance excess."""
    each = decoys / max(ratings.n_films, 1)
    real = np.maximum(np.bincount(ratings.columns, minlength=ratings.n_films) - each - np.sqrt(each), 0) + 0.5
    return real * len(real) / max(real.sum(), 1)
