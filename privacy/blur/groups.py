"""Rows leave the server only in groups, so that a removal does not say which row it was for."""

from collections import Counter
from dataclasses import replace

import numpy as np

from privacy.blur.ledger import Edition, Row
from privacy.blur.noise import Draw, uniforms

GROUP_ROWS = 10
# Fifteen rows make groups of seven and eight. Anything smaller is dealt again with the next batch.
FEWEST_ROWS = 7


def dealt_in(edition: Edition, batch: list[Row], key: bytes) -> Edition:
    """The edition with a batch added, dealt into groups of about ten with real and false rows spread evenly.

    A batch too small for a group of its own is dealt together with the smallest group there is.
    """
    sizes = Counter(row.group for row in edition.live)
    smallest = min(sizes, key=lambda group: (sizes[group], group), default=None)
    if smallest is not None and min(len(batch), sizes[smallest]) >= FEWEST_ROWS:
        smallest = None
    pool = batch + [row for row in edition.live if row.group == smallest]
    staying = [row for row in edition.rows if row.until or row.group != smallest]

    noise = uniforms(key, np.array([row.film_id for row in pool], np.int64), Draw.DEAL)
    order = np.lexsort((noise, np.array([row.real for row in pool])))
    count = max(1, (len(pool) + GROUP_ROWS // 2) // GROUP_ROWS)
    first = max((row.group for row in edition.rows), default=0) + 1
    dealt = [pool[position]._replace(group=first + turn % count) for turn, position in enumerate(order)]
    return replace(edition, rows=(*staying, *dealt))
