"""The kernels that add up the neighbours' votes.

With prior u, and for each neighbour who rated the film a bell b, a weight w, a voice m and the rating's trust t:

    f = w·b + (1 − w)·u        p = (u + Σ m·t·f) / (1 + Σ m·t)

Where w passes 1, f is clipped at zero and renormalised. A `priors` or `bells` of length 1 is shared by all.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ratings.engine.neighbours.ballot import Ballot
from ratings.engine.neighbours.population import ByPerson


@njit(cache=True, nogil=True, error_model="numpy")
def vote_on_levels(
    by_person: ByPerson,
    ballot: Ballot,
    priors: NDArray[np.float32],
    slots: NDArray[np.int32],
    wanted: NDArray[np.int32],
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """p (wanted, levels) and support (wanted,). `slots[column]` is the film's place in `wanted`, or −1."""
    indptr, columns, levels, trust = by_person
    rows, weights, voices, bells = ballot
    size, one = priors.shape[1], np.float32(1)
    totals = np.zeros((len(wanted), size), np.float32)
    on_prior, heard = np.zeros(len(wanted), np.float32), np.zeros(len(wanted), np.float32)
    support = np.zeros(len(wanted), np.int32)
    clipped = np.empty(size, np.float32)
    for neighbour in range(len(rows)):
        weight, shape = weights[neighbour], min(neighbour, len(bells) - 1)
        for entry in range(np.uint64(indptr[rows[neighbour]]), np.uint64(indptr[rows[neighbour] + 1])):
            column, level = np.uint32(columns[entry]), levels[entry]
            voice = voices[neighbour] * trust[entry] if len(trust) else voices[neighbour]
            if slots[column] < 0 or voice == 0:
                continue
            slot = np.uint32(slots[column])
            support[slot] += 1
            heard[slot] += voice
            if weight <= 1:
                on_prior[slot] += voice * (one - weight)
                for value in range(size):
                    totals[slot, value] += voice * weight * bells[shape, level, value]
                continue
            film, mass = min(int(column), len(priors) - 1), np.float32(0)
            for value in range(size):
                clipped[value] = max(weight * bells[shape, level, value] + (one - weight) * priors[film, value], 0)
                mass += clipped[value]
            for value in range(size):
                totals[slot, value] += voice / mass * clipped[value]
    for place in range(len(wanted)):
        film, share = min(wanted[place], len(priors) - 1), one / (one + heard[place])
        for value in range(size):
            totals[place, value] = (totals[place, value] + (one + on_prior[place]) * priors[film, value]) * share
    return totals, support


@njit(cache=True, nogil=True, error_model="numpy")
def vote_on_query(
    by_person: ByPerson,
    ballot: Ballot,
    priors: NDArray[np.float32],
    mask: NDArray[np.bool_],
    chances: NDArray[np.float32],
    closeness: NDArray[np.float32],
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """p summed over the levels in `mask`, and Σ t·closeness, both (films,). `chances` (films,) is that sum for u alone.

    It keeps a few numbers for a film, not one for each level, which is what makes a large catalogue quick to rank.
    """
    indptr, columns, levels, trust = by_person
    rows, weights, voices, bells = ballot
    size, one = priors.shape[1], np.float32(1)
    totals, heard, seen = chances.copy(), np.ones(len(chances), np.float32), np.zeros(len(chances), np.float32)
    inside = np.empty(size, np.float32)
    for neighbour in range(len(rows)):
        weight, shape = weights[neighbour], min(neighbour, len(bells) - 1)
        if shape == neighbour:
            for level in range(size):
                inside[level] = 0
                for value in range(size):
                    inside[level] += mask[value] * bells[shape, level, value]
        for entry in range(np.uint64(indptr[rows[neighbour]]), np.uint64(indptr[rows[neighbour] + 1])):
            column, t = np.uint32(columns[entry]), trust[entry] if len(trust) else one
            if weight <= 1:
                vote = weight * inside[levels[entry]] + (one - weight) * chances[column]
            else:
                film, vote, mass = min(int(column), len(priors) - 1), np.float32(0), np.float32(0)
                for value in range(size):
                    height = weight * bells[shape, levels[entry], value] + (one - weight) * priors[film, value]
                    mass += max(height, np.float32(0))
                    vote += mask[value] * max(height, np.float32(0))
                vote /= mass
            totals[column] += voices[neighbour] * t * vote
            heard[column] += voices[neighbour] * t
            seen[column] += t * closeness[neighbour]
    for film in range(len(totals)):
        totals[film] /= heard[film]
    return totals, seen
