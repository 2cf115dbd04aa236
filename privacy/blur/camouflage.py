"""The default policy."""

import numpy as np

from privacy.blur.batch import Batch, Rows, draw_levels, with_decoys
from privacy.blur.noise import Draw


def camouflage(batch: Batch) -> Rows:
    """Withholds the share `amount` of the ratings, rare films first, and adds a decoy for each of the rest."""
    world, forecast = batch.world, batch.forecast
    if forecast.familiarity is None or forecast.distributions is None:
        raise ValueError("camouflage needs a predictor that gives distributions and familiarity.")
    lean = np.clip(world.raters / max(np.quantile(world.raters[batch.columns], 0.8), 1), 0.1, 1) ** 2
    count = batch.rounded((1 - batch.label.amount) * len(batch.columns))
    chosen = batch.race(Draw.FATE, batch.columns, lean[batch.columns], count)
    free = np.flatnonzero(batch.free).astype(np.int32)
    kept = np.flatnonzero(batch.waiting & np.isin(batch.columns, chosen))[: len(free)]
    seen = np.clip(forecast.familiarity()[free], 1e-9, 0.99)
    decoys = batch.race(Draw.PICK, free, seen / (1 - seen) * lean[free], len(kept))
    used = np.bincount(batch.levels, minlength=world.scale.size) > 0
    levels = draw_levels(forecast.distributions(decoys) * used, batch.noise(Draw.VALUE, decoys))
    return with_decoys(batch.columns[kept], batch.levels[kept], decoys, levels)
