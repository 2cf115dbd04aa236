"""Runs an edition's policy over the ratings that wait, keeping to all that the ledger has decided before."""

from dataclasses import replace

import numpy as np

from privacy.blur.batch import Batch
from privacy.blur.groups import dealt_in
from privacy.blur.ledger import Edition, Ledger, Row
from privacy.blur.library import Library
from privacy.blur.policies import blur
from privacy.blur.world import World

# A profile this many versions old is still known as the ledger's own.
VERSIONS_KNOWN = 20


def extended(ledger: Ledger, edition: Edition, library: Library, world: World, opening: bool = False) -> Edition:
    """The edition with every waiting rating decided. Its version rises only if its profile changes.

    `opening` marks the batch that goes out with a change of label.
    """
    if edition.label.name == "none":
        return _mirrored(edition, library, world)
    kin = [row for other in ledger.editions if other.label.name == edition.label.name for row in other.rows]
    batch = _batch(ledger.key, edition, kin, library, world, opening)
    columns, levels, real = blur(batch)

    # Where a film has had a value under this policy it keeps it, or the change would tell real from false.
    # A substitution alone must go by its new amount, and keeps only a false value that is to be false again.
    substitutes = edition.label.kind == "substitution"
    told = {world.column_of.get(row.film_id): row for row in kin if not (substitutes and row.real)}
    rows = []
    for column, rating, is_real in zip(columns.tolist(), world.scale.values[levels], real.tolist(), strict=True):
        row = Row(int(world.film_ids[column]), float(rating), is_real, 0, edition.version + 1)
        if column in told and not (substitutes and is_real):
            row = row._replace(rating=told[column].rating, real=told[column].real)
        rows.append(row)

    withheld = world.film_ids[np.setdiff1d(batch.columns[batch.waiting], columns)].tolist()
    edition = replace(edition, withheld=(*edition.withheld, *withheld))
    return replace(dealt_in(edition, rows, ledger.key), version=edition.version + 1) if rows else edition


def _batch(key: bytes, edition: Edition, kin: list[Row], library: Library, world: World, opening: bool) -> Batch:
    decided = world.marking([*edition.withheld, *(row.film_id for row in edition.rows)])
    # What was removed, or left behind at another amount, stays off the server: a return would tell real from false.
    decided |= world.marking(row.film_id for row in kin if row.until or not opening)
    # A hidden film is never a decoy, so it could only be real.
    barred = world.marking(library.never_publish) | world.hidden
    stars = _by_column(library, world)
    rated = world.marking(library.ratings)
    usable = rated & ~barred & (decided | ~world.marking(library.held))
    columns = np.flatnonzero(usable).astype(np.int32)
    levels = world.scale.nearest_levels([stars[column] for column in columns.tolist()])
    earlier = world.marking(row.film_id for row in kin) & ~decided
    return Batch(world, edition.label, key, columns, levels, ~decided[columns], ~(rated | barred | decided), earlier)


def _mirrored(edition: Edition, library: Library, world: World) -> Edition:
    """Under `none` the profile follows the ratings, edits and deletions included. Each row is a group of its own."""
    never, held = world.marking(library.never_publish), world.marking(library.held)
    live = {row.film_id: row.rating for row in edition.live}
    published = {world.column_of.get(film_id): film_id for film_id in live}
    wanted = {film_id: rating for film_id, rating in live.items() if film_id not in world.column_of}
    for column, stars in _by_column(library, world).items():
        film_id = published.get(column, int(world.film_ids[column]))
        rating = live.get(film_id) if held[column] else stars
        if rating is not None and not never[column]:
            wanted[film_id] = rating
    if wanted == live:
        return edition
    edition = edition.retiring({film_id for film_id, rating in live.items() if wanted.get(film_id) != rating})
    added = [
        Row(film_id, rating, True, film_id, edition.version)
        for film_id, rating in sorted(wanted.items())
        if live.get(film_id) != rating
    ]
    known = [row for row in edition.rows if not row.until or row.until > edition.version - VERSIONS_KNOWN]
    return replace(edition, rows=(*known, *added))


def _by_column(library: Library, world: World) -> dict[int, float]:
    """Where both of two merged films were rated, the one that remains wins."""
    ratings = sorted(library.ratings.items(), key=lambda rating: (rating[0] not in world.aliases, rating[0]))
    return {world.column_of[film_id]: stars for film_id, stars in ratings if film_id in world.column_of}
