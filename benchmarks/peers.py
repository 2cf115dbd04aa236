"""The same ratings in the forms that the peers take. They are an optional extra, so each is imported when used."""

from importlib.util import find_spec
from typing import Any

import pandas as pd

from ratings.engine.matrix import Ratings


def installed(package: str) -> bool:
    return find_spec(package) is not None


def for_surprise(ratings: Ratings) -> Any:
    """A `surprise.Trainset` whose raw ids are rows and columns."""
    from surprise import Dataset, Reader

    reader = Reader(rating_scale=(ratings.scale.steps[0], ratings.scale.steps[-1]))
    return Dataset.load_from_df(_frame(ratings), reader).build_full_trainset()


def for_lenskit(ratings: Ratings) -> Any:
    """A `lenskit.data.Dataset` whose ids are rows and columns."""
    from lenskit.data import from_interactions_df

    return from_interactions_df(_frame(ratings))


def _frame(ratings: Ratings) -> pd.DataFrame:
    return pd.DataFrame({"user_id": ratings.rows, "item_id": ratings.columns, "rating": ratings.values})
