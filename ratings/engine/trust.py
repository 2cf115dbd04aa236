"""How far to believe each row of a blurred profile, given the label that it carries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ratings.engine.labels import PolicyLabel
from ratings.engine.matrix import Ratings
from ratings.engine.scale import Scale
from ratings.engine.substitutes import SUBSTITUTES, Shares, in_scope


def with_trust(ratings: Ratings, labels: Sequence[PolicyLabel | None]) -> Ratings:
    """The ratings with their weights. `labels` has one for each person; `None` stands for true ratings."""
    numbers: defaultdict[PolicyLabel, int] = defaultdict(lambda: len(numbers) + 1)
    by_person = np.array([numbers[label] if label and label.amount else 0 for label in labels], np.int32)
    if not numbers:
        return ratings
    number = np.repeat(by_person, ratings.sizes)
    counts = np.bincount(ratings.levels[number == 0], minlength=ratings.scale.size) + 1.0
    value = np.ones((len(numbers) + 1, ratings.scale.size), np.float32)
    seen = np.ones(len(numbers) + 1, np.float32)
    for label, position in numbers.items():
        value[position], seen[position] = _trust(label, counts / counts.sum(), ratings.scale)
    return replace(ratings, value_trust=value[number, ratings.levels], seen_trust=seen[number])


def _trust(label: PolicyLabel, prior: Shares, scale: Scale) -> tuple[Shares, float]:
    if label.kind != "substitution":
        real = 0.5 if label.kind == "camouflage" else 1 / (1 + label.amount)
        return np.full(scale.size, real), real
    replaced = label.amount * in_scope(label.scope, scale)
    substitutes = SUBSTITUTES[label.name](prior)
    kept = prior * (1 - replaced)
    return kept / (kept + prior @ replaced * substitutes / substitutes.sum()) * (1 - label.amount), 1.0
