"""Turns signals into probabilities."""

import numpy as np

from ratings.engine.taste.model import level_positions
from ratings.engine.taste.person import Array

SHAPES = 3


def shapes(levels: int) -> Array:
    x = level_positions(levels)
    return np.column_stack([x, x**2 / 2, x**3 / 6]).astype(np.float32)


def level_chances(head: Array, signals: Array, by_level: Array) -> Array:
    count, levels = by_level.shape[:2]
    head = head.astype(np.float32)
    logits = shapes(levels) @ (head[levels + count :].reshape(SHAPES, -1) @ signals)
    logits += head[:levels, None] + np.tensordot(head[levels : levels + count], by_level, 1)
    logits -= logits.max(0)
    np.exp(logits, out=logits)
    return logits / logits.sum(0)


def seen_chances(head: Array, signals: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(head @ signals, -30, 12)))
