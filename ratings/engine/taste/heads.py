"""Turns signals into probabilities."""

import numpy as np

from ratings.engine.taste.model import Array, level_positions

SHAPES = 3


def shapes(levels: int) -> Array:
    """(levels, SHAPES): the ways in which a signal may bend a distribution: shift it, widen it, skew it."""
    x = level_positions(levels)
    return np.column_stack([x, x**2 / 2, x**3 / 6]).astype(np.float32)


def level_chances(head: Array, signals: Array, by_level: Array) -> Array:
    """(levels, pairs): softmax(bias + weights · by_level + shapes · tilts · signals).

    `signals` is (any, pairs) and `by_level` (any, levels, pairs). `head` holds bias, weights and tilts, in that order.
    """
    count, levels = by_level.shape[:2]
    bias, weights, tilts = np.split(head.astype(np.float32), [levels, levels + count])
    logits = shapes(levels) @ (tilts.reshape(SHAPES, -1) @ signals)
    logits += np.tensordot(weights, by_level, 1)
    logits += bias[:, None]
    logits -= logits.max(0)
    np.exp(logits, out=logits)
    return logits / logits.sum(0)


def seen_chances(head: Array, signals: Array) -> Array:
    """(pairs,): logistic, and short of both 0 and 1, so that its odds are finite."""
    return 1 / (1 + np.exp(-np.clip(head @ signals, -30, 12)))
