"""What privacy costs: how much of the accuracy that members' true ratings would add is left after blurring them.

    value kept = (RMSE with no members − RMSE with these rows) / (RMSE with no members − RMSE with their true ratings)

The audit gives this for every policy, but it is a ratio of small differences, so a few splits leave it uncertain.
Here the default policy gets many. The splits are those of `trust`.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.measure import Row
from benchmarks.trust import Split, by_model
from ratings.crossing import Crossed, learnable
from ratings.datasets import read_dataset
from ratings.engine.evaluation import rmse
from ratings.engine.labels import PolicyLabel
from ratings.engine.matrix import Ratings
from ratings.progress import Progress, silent

SEEDS = range(24)
DEFAULT, NONE = PolicyLabel.checked("camouflage", None), PolicyLabel.checked("none", None)


def rows(progress: Progress) -> Iterator[Row]:
    ratings, facts = read_dataset("demo", silent).matrix()
    gains: dict[str, list[float]] = defaultdict(list)
    for number, seed in enumerate(SEEDS, 1):
        progress(f"Split {number} of {len(SEEDS)}")
        split = Split.of(ratings, facts, seed)
        alone = _error(Crossed(split.corpus, split.corpus), split)
        for name, site in _sites(split, seed).items():
            gains[name].append(alone - _error(site, split))
    most = np.mean(gains.pop("true"))
    yield Row("The fall in RMSE if members' true ratings were public", f"{most:.4f}")
    for name, each in gains.items():
        margin = 2 * np.std(each, ddof=1) / np.sqrt(len(each))
        yield Row(f"Value kept: {name}", f"{np.mean(each) / most:.0%}, give or take {100 * margin / most:.0f} points")


def _sites(split: Split, seed: int) -> dict[str, Crossed]:
    true, blurred = Ratings.stack([split.corpus, split.members]), split.sites(DEFAULT, seed)

    def labels(label: PolicyLabel) -> list[PolicyLabel | None]:
        return [*[None] * split.corpus.n_people, *[label] * split.members.n_people]

    return {
        "true": Crossed(true, true),
        "the crossing alone, under the policy none": learnable(true, labels(NONE), seed=seed),
        "the default policy alone": Crossed(blurred["weighed"], blurred["weighed"]),
        "the default policy and the crossing, as on a site": learnable(blurred["believed"], labels(DEFAULT), seed=seed),
    }


def _error(site: Crossed, split: Split) -> float:
    model = site.taste_model(split.facts)
    return rmse(np.concatenate(list(by_model(model, split))) @ model.scale.values, split.hidden.values)
