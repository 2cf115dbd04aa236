"""Every policy, by name. Its words and amounts are in `ratings.engine.labels`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from privacy.blur import decoys
from privacy.blur.batch import Batch, Rows, draw_levels
from privacy.blur.camouflage import camouflage
from privacy.blur.noise import Draw
from ratings.engine.substitutes import SUBSTITUTES, in_scope


def none(batch: Batch) -> Rows:
    """The ratings as they are. Hides nothing but films marked "never publish"."""
    return Rows(batch.columns[batch.waiting], batch.levels[batch.waiting], np.ones(batch.waiting.sum(), np.bool_))


def private(batch: Batch) -> Rows:
    """No rows. Hides every rating; does not hide that the account exists, or when it is used."""
    return Rows(batch.columns[:0], batch.levels[:0], batch.waiting[:0])


def substitute(batch: Batch) -> Rows:
    """Replaces each rating in scope with chance `amount`. Hides opinions, never which films were seen."""
    world, label = batch.world, batch.label
    columns, levels, _ = none(batch)
    replaced = in_scope(label.scope, world.scale)[levels] & (batch.noise(Draw.FATE, columns) < label.amount)
    drawn = draw_levels(SUBSTITUTES[label.name](world.histogram), batch.noise(Draw.VALUE, columns))
    return Rows(columns, np.where(replaced, drawn, levels), ~replaced)


POLICIES: dict[str, Callable[[Batch], Rows]] = {
    "camouflage": camouflage,
    "private": private,
    "none": none,
    "rrsd": partial(decoys.add_decoys, decoys.rrsd),
    "mix": partial(decoys.add_decoys, decoys.mix),
    "rrs": partial(decoys.add_decoys, decoys.rrs),
    "rsd": partial(decoys.add_decoys, decoys.rsd),
    "rr": partial(decoys.add_decoys, decoys.rr),
    **dict.fromkeys(SUBSTITUTES, substitute),
}


def blur(batch: Batch) -> Rows:
    """The rows that the batch's policy makes of it, by ascending column, so that their order marks no decoy."""
    if not batch.waiting.any():
        return private(batch)
    columns, levels, real = POLICIES[batch.label.name](batch)
    order = np.argsort(columns)
    return Rows(columns[order], levels[order], real[order])
