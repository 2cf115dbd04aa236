"""Fits the two heads."""

import numpy as np
from scipy.optimize import minimize

from ratings.engine.taste.heads import SHAPES, level_chances, shapes
from ratings.engine.taste.person import fold_in_everyone
from ratings.engine.taste.episodes import reveal
from ratings.engine.taste.signals import level_signals, rating_signals, seen_signals


def rehearse(model, held, pairs, rng):
    repeats = int(np.clip(700 // max(held.n_people, 1), 1, 6))
    shown, hidden = reveal(held.people(np.tile(np.arange(held.n_people), repeats)), rng)
    people = fold_in_everyone(model, shown)
    asked = hidden.where(rng.random(len(hidden)) * len(hidden) < pairs)
    trust = np.ones(len(asked), np.float32) if asked.value_trust is None else asked.value_trust**2
    rating = (
        rating_signals(model, people, asked.rows, asked.columns),
        level_signals(model, people, asked.rows, asked.columns),
        asked.levels,
        trust,
    )
    lean = np.exp(model.popularity.astype(float))
    lean /= lean.sum()
    each = max(2 * pairs // max(shown.n_people, 1), 1)
    rows = np.repeat(np.arange(shown.n_people), each)
    columns = rng.choice(model.n_films, len(rows), p=lean)
    cells = rows * model.n_films + columns
    fresh = ~np.isin(cells, shown.rows.astype(np.int64) * model.n_films + shown.columns)
    seen = np.isin(cells[fresh], hidden.rows.astype(np.int64) * model.n_films + hidden.columns)
    return rating, (seen_signals(model, people, rows[fresh], columns[fresh]), seen)


def fit_rating_head(signals, by_level, answers, trust, overall):
    count, levels = by_level.shape[:2]
    basis = shapes(levels)
    start = np.r_[np.log(overall), np.zeros(count + SHAPES * len(signals))]
    start[levels] = 0.5
    start[levels + count] = 1
    start[levels + count + 17] = 3
    start[:levels] -= basis[:, 0] * (overall @ basis[:, 0])
    total = trust.sum() + 1
    centred = np.diag(overall) - np.outer(overall, overall)
    extended = np.vstack([np.ones(len(answers), np.float32), signals]).astype(np.float64)
    gram = (extended * trust) @ extended.T
    hessian = np.zeros((len(start), len(start)))
    hessian[:levels, :levels] = centred * gram[0, 0]
    hessian[levels + count :, levels + count :] = np.kron(basis.T @ centred @ basis, gram[1:, 1:])
    hessian[:levels, levels + count :] = np.kron(centred @ basis, gram[:1, 1:])
    hessian[levels + count :, :levels] = hessian[:levels, levels + count :].T
    hessian[levels : levels + count, levels : levels + count] = np.einsum("aln,bln->ab", by_level, by_level) / levels
    penalty = 10.0
    turn = np.linalg.inv(np.linalg.cholesky((hessian + penalty * np.eye(len(start))) / total)).T
    at = answers, np.arange(len(answers))

    def loss(free):
        moved = turn @ free
        chances = level_chances(start + moved, signals, by_level)
        value = -(np.log(chances[at] + 1e-30) * trust).sum(dtype=np.float64) + penalty * moved @ moved / 2
        chances[at] -= 1
        chances *= trust
        slope = np.r_[
            chances.sum(1), by_level.reshape(count, -1) @ chances.ravel(), ((basis.T @ chances) @ signals.T).ravel()
        ]
        return value / total, turn.T @ (slope + penalty * moved) / total

    found = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"maxiter": 60, "ftol": 1e-6})
    return (start + turn @ found.x).astype(np.float32)


def fit_seen_head(signals, seen):
    start = np.zeros(len(signals))
    start[[0, 1, 11, 13]] = -5, 0.8, 0.5, 2
    head, signals = start.copy(), signals.astype(np.float64)
    for _ in range(12):
        chances = 1 / (1 + np.exp(-np.clip(head @ signals, -30, 30)))
        step = np.linalg.solve(
            (signals * (chances * (1 - chances))) @ signals.T + 3 * np.eye(len(head)),
            signals @ (seen - chances) - 3 * (head - start),
        )
        head += step / max(1, np.abs(step @ signals).max(initial=0) / 4)
    return head.astype(np.float32)
