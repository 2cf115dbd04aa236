"""From tables of ids and stars to the engine's rows, columns and levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ratings.datasets import DatasetError, read_films_table, read_ratings_table
from ratings.engine.facts import FilmFacts
from ratings.engine.labels import LabelError, PolicyLabel
from ratings.engine.matrix import Ratings
from ratings.engine.scale import HALF_STARS
from ratings.engine.trust import with_trust


@dataclass(frozen=True)
class Reference:
    """What a scorer learns from. One column follows those of `film_ids`, and stands for every other film."""

    film_ids: pd.Index
    facts: FilmFacts
    ratings: Ratings

    @classmethod
    def read(cls, train: Path, films: Path | None) -> Self:
        table = read_half_stars(train)
        described = read_films_table(films) if films else pd.DataFrame({"film": [], "year": [], "genres": []})
        described = described.set_axis(described.film.astype(str))
        film_ids = _in_order(described.index.union(pd.Index(table.film.unique()).astype(str)))
        described = described.reindex([*film_ids, ""])
        genres = [each if isinstance(each, tuple) else () for each in described.genres]
        rows, people = pd.factorize(table.user, sort=True)
        shape = len(people), len(film_ids) + 1
        ratings = Ratings.from_triples(rows, _columns(film_ids, table.film), table.level, shape)
        facts = FilmFacts.of(described.year.fillna(0).astype(int).tolist(), genres)
        return cls(film_ids, facts, with_trust(ratings, _labels(train, table.assign(row=rows), len(people))))

    def columns(self, films: pd.Series) -> NDArray[np.int32]:
        return _columns(self.film_ids, films)

    def strangers(self, known: pd.DataFrame) -> Iterator[tuple[str, tuple[NDArray[np.int32], NDArray[np.uint8]]]]:
        """Each person's id, with the columns and levels of their ratings. Of two for one film, the later counts."""
        known = known.drop_duplicates(["user", "film"], keep="last")
        known = known.assign(column=self.columns(known.film)).sort_values(["user", "column", "level"])
        columns, levels = known.column.to_numpy(), known.level.to_numpy()
        for user, positions in known.groupby("user").indices.items():
            yield str(user), (columns[positions], levels[positions])


def read_half_stars(path: Path) -> pd.DataFrame:
    """A table of ratings, with the `level` of each."""
    table = read_ratings_table(path)
    levels = HALF_STARS.nearest_levels(table.rating)
    stray = table.rating[HALF_STARS.values[levels] != table.rating]
    if len(stray):
        raise DatasetError.at(path.name, stray.index[0], f"{stray.iloc[0]:g} is not a half star from 0.5 to 5.")
    return table.assign(level=levels)


def _in_order(ids: pd.Index) -> pd.Index:
    """Numbers come in rising order, as in the site's catalogue, and the order of a file's rows changes nothing."""
    return pd.Index(sorted(ids, key=lambda text: (len(text), text)), dtype=str)


def _columns(film_ids: pd.Index, films: pd.Series) -> NDArray[np.int32]:
    codes, distinct = pd.factorize(films)
    found = film_ids.get_indexer(distinct.astype(str))
    return np.where(found < 0, len(film_ids), found).astype(np.int32)[codes]


def _labels(path: Path, table: pd.DataFrame, people: int) -> list[PolicyLabel | None]:
    """By row, the policy that blurred each profile."""
    labels: list[PolicyLabel | None] = [None] * people
    if "policy" not in table:
        return labels
    table = table.reindex(columns=["row", "user", "policy", "amount"]).drop_duplicates()
    read = np.zeros(people, np.bool_)
    for line, row, user, policy, amount in table.itertuples():
        try:
            label = PolicyLabel.checked(policy, None if pd.isna(amount) else amount) if policy else None
        except LabelError as error:
            raise DatasetError.at(path.name, line, str(error)) from None
        if read[row] and label != labels[row]:
            raise DatasetError.at(path.name, line, f"the rows of user {user} differ in policy or amount.")
        labels[row], read[row] = label, True
    return labels
