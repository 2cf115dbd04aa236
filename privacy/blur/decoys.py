"""Policies that publish every rating, and add `amount` decoys for each on films chosen uniformly."""

from collections.abc import Callable

import numpy as np

from privacy.blur.batch import Batch, Rows, draw_levels, with_decoys
from privacy.blur.noise import Draw
from privacy.blur.world import Columns, Levels

PREDICTED_SHARE_OF_MIX = 0.7


def add_decoys(values: Callable[[Batch, Columns], Levels], batch: Batch) -> Rows:
    count = batch.rounded(batch.label.amount * batch.waiting.sum())
    decoys = batch.race(Draw.PICK, np.flatnonzero(batch.free).astype(np.int32), count)
    return with_decoys(batch.columns[batch.waiting], batch.levels[batch.waiting], decoys, values(batch, decoys))


def rr(batch: Batch, decoys: Columns) -> Levels:
    """Any level, each as likely.

    Hides from a casual reader which films were seen. Does not hide it from a trained observer, to whom obscure
    films with odd values stand out, nor whose profile it is.
    """
    return draw_levels(np.ones(batch.world.scale.size), batch.noise(Draw.VALUE, decoys))


def rsd(batch: Batch, decoys: Columns) -> Levels:
    """One of the person's own ratings.

    Hides decoys from someone who looks at the values alone. Does not hide how the person rates, which films are
    too obscure to be real, or whose profile it is.
    """
    own = np.bincount(batch.levels, minlength=batch.world.scale.size).astype(np.float64)
    return draw_levels(own, batch.noise(Draw.VALUE, decoys))


def rrs(batch: Batch, decoys: Columns) -> Levels:
    """The predicted rating.

    Hides decoys from someone who doubts whatever strays from the prediction. Does not hide a surprising opinion,
    which can only be real, nor the person's taste, nor whose profile it is.
    """
    return batch.world.scale.nearest_levels(batch.forecast.expected(decoys))


def mix(batch: Batch, decoys: Columns) -> Levels:
    """`rrs` for seven decoys in ten, `rr` for the rest.

    Hides surprising opinions a little, since some decoys surprise too. Does not hide the person's taste, which
    films are too obscure to be real, or whose profile it is.
    """
    return np.where(batch.noise(Draw.FATE, decoys) < PREDICTED_SHARE_OF_MIX, rrs(batch, decoys), rr(batch, decoys))


def rrsd(batch: Batch, decoys: Columns) -> Levels:
    """The predicted rating, plus one of the person's own errors: a rating minus its leave-one-out prediction.

    Hides decoys from any test of distance from the prediction. Does not hide the person's taste, which films are
    too obscure to be real, or whose profile it is.
    """
    scale = batch.world.scale
    errors = np.sort(scale.values[batch.levels] - batch.forecast.leave_one_out())
    drawn = errors[(batch.noise(Draw.VALUE, decoys) * len(errors)).astype(np.intp)]
    return scale.nearest_levels(batch.forecast.expected(decoys) + drawn)
