"""The first step of a rebuild, and the only one that reads films and profiles from the database."""

import json

import numpy as np
from django.conf import settings

from ratings.catalogue import CatalogueColumns, catalogue_columns, catalogue_file, load_corpus
from ratings.engine.labels import PolicyLabel
from ratings.engine.matrix import Ratings
from ratings.engine.neighbours import NeighbourSettings, Population
from ratings.engine.trust import with_trust
from ratings.models import Profile
from ratings.profiles.rows import ProfileRows
from ratings.rebuild.digests import setup_digest
from ratings.snapshots.films import SnapshotFilms
from ratings.snapshots.layout import CATALOGUE, POPULATION
from ratings.snapshots.loaded import Gathered
from ratings.snapshots.members import Members
from ratings.snapshots.storage import Manifest, save_arrays, save_download

# The ratings' weights, for the training step. It is no part of the snapshot.
TRUST = "trust.arrays"


def gather(version: str) -> tuple[Manifest, int]:
    """Stores the population and the catalogue. Gives those files, and the number of members."""
    # Taken first, so that a film which changes while this runs makes another rebuild due.
    digest = setup_digest()
    catalogue = catalogue_columns()
    films = _films(catalogue)
    ratings, members = _everyone(load_corpus(catalogue), films)
    gathered = Gathered(films, Population.of(ratings), members, NeighbourSettings(**settings.NEIGHBOURS), digest)
    download = catalogue_file(catalogue, np.diff(gathered.population.by_film.indptr))
    trust = {name: weights for name in ("value_trust", "seen_trust") if (weights := getattr(ratings, name)) is not None}
    files = {
        **save_arrays(version, POPULATION, gathered.arrays()),
        **save_arrays(version, TRUST, trust),
        **save_download(version, CATALOGUE, json.dumps(download, ensure_ascii=False, separators=(",", ":")).encode()),
    }
    return files, len(members)


def _films(catalogue: CatalogueColumns) -> SnapshotFilms:
    alias_ids = np.array(sorted(catalogue.aliases), np.int64)
    return SnapshotFilms(
        ids=catalogue.film_ids,
        hidden=catalogue.hidden,
        years=catalogue.facts.years,
        genres=catalogue.facts.genres,
        genre_names=np.array(sorted({genre for film in catalogue.films for genre in film.genres}), np.str_),
        alias_ids=alias_ids,
        alias_columns=catalogue.columns_of(alias_ids),
    )


def _everyone(corpus: Ratings, films: SnapshotFilms) -> tuple[Ratings, Members]:
    """The corpus's people, then the members, each weighed by the policy that blurred their profile."""
    parts, account_ids, digests = [corpus], [], []
    labels: list[PolicyLabel | None] = [None] * corpus.n_people
    for profile in Profile.objects.included().order_by("pk"):
        columns, levels = films.place(ProfileRows.unpack(profile.packed))
        parts.append(Ratings(np.array([0, len(columns)]), columns, levels, len(films)))
        labels.append(profile.label)
        account_ids.append(profile.pk)
        digests.append(profile.digest)
    members = Members(np.array(account_ids, np.int64), np.array(digests, np.bytes_), corpus.n_people)
    return with_trust(Ratings.stack(parts), labels), members
