"""Fits the two heads. Each is drawn toward a plain starting guess, which is all that an empty site has."""

import numpy as np
from scipy.optimize import minimize

from ratings.engine.taste.heads import SHAPES, level_chances, seen_chances, shapes
from ratings.engine.taste.kernels import Floats
from ratings.engine.taste.model import Array
from ratings.engine.taste.rehearsal import Lesson
from ratings.engine.taste.signals import Signals, stacked

LEVEL_START = {"own": 0.5}
SHIFT_START = {"guess": 1.0, "genre leaning": 3.0}
SEEN_START = {"one": -5.0, "popularity": 0.8, "era": 0.5, "genre place": 2.0}
RATING_PENALTY = 10
SEEN_PENALTY = 3
MOST_NEWTON_STEPS = 20


def fit_rating_head(lesson: Lesson, overall: Floats) -> Floats:
    """The weights of `level_chances` with the least penalised log loss."""
    signals, by_level, weights = stacked(lesson.signals), stacked(lesson.by_level), lesson.weights
    basis, total = shapes(len(overall)), weights.sum(dtype=np.float64) + 1
    start = np.concatenate(
        [
            np.log(overall) - basis[:, 0] * (overall @ basis[:, 0]),
            _in_order(LEVEL_START, lesson.by_level),
            _in_order(SHIFT_START, lesson.signals),
            np.zeros((SHAPES - 1) * len(signals)),
        ]
    )
    # The signals are much alike. In coordinates that make the loss round, the search takes a few dozen steps.
    curvature = _rough_curvature(signals, by_level, weights, overall) + RATING_PENALTY * np.eye(len(start))
    turn = np.linalg.inv(np.linalg.cholesky(curvature / total)).T
    given = lesson.answers, np.arange(len(weights))

    def loss(free: Array) -> tuple[float, Array]:
        moved = turn @ free
        errors = level_chances(start + moved, signals, by_level)
        value = -(np.log(errors[given] + 1e-30) * weights).sum(dtype=np.float64) + RATING_PENALTY * moved @ moved / 2
        errors[given] -= 1
        errors *= weights
        tilts = (basis.T @ errors) @ signals.T
        slopes: list[Array] = [errors.sum(1), np.tensordot(by_level, errors, 2), tilts.ravel()]
        return value / total, turn.T @ (np.concatenate(slopes) + RATING_PENALTY * moved) / total

    found = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"maxiter": 60, "ftol": 1e-6})
    return (start + turn @ found.x).astype(np.float32)


def fit_seen_head(lesson: Lesson) -> Floats:
    """Logistic regression, by Newton's method."""
    signals, start = stacked(lesson.signals).astype(np.float64), _in_order(SEEN_START, lesson.signals)
    head = start.copy()
    for _ in range(MOST_NEWTON_STEPS):
        chances = seen_chances(head, signals)
        weighted = signals * np.sqrt(lesson.weights * chances * (1 - chances))
        slope = signals @ (lesson.weights * (lesson.answers - chances)) - SEEN_PENALTY * (head - start)
        step = np.linalg.solve(weighted @ weighted.T + SEEN_PENALTY * np.eye(len(head)), slope)
        # A full step from far away overshoots, so no logit moves by more than 4.
        largest = np.abs(step @ signals).max(initial=0)
        head += step / max(1, largest / 4)
        if largest < 0.01:
            break
    return head.astype(np.float32)


def _in_order(weights: dict[str, float], signals: Signals) -> Array:
    return np.array([weights.get(name, 0.0) for name in signals])


def _rough_curvature(signals: Array, by_level: Array, weights: Array, overall: Floats) -> Array:
    """Of the log loss, were every pair's distribution the overall one, and `by_level` unrelated to the rest."""
    count, levels = by_level.shape[:2]
    shares = overall / overall.sum(dtype=np.float64)
    basis, spread = shapes(levels), np.diag(shares) - np.outer(shares, shares)
    extended = np.vstack([np.ones(len(weights)), signals]) * np.sqrt(weights)
    gram, flat = extended @ extended.T, by_level.reshape(count, -1).astype(np.float64)
    across, apart = np.kron(spread @ basis, gram[:1, 1:]), np.zeros((count, SHAPES * len(signals)))
    return np.block(
        [
            [spread * gram[0, 0], np.zeros((levels, count)), across],
            [np.zeros((count, levels)), flat @ flat.T / levels, apart],
            [across.T, apart.T, np.kron(basis.T @ spread @ basis, gram[1:, 1:])],
        ]
    )
