"""The taste model's sizes. Its strengths are not settings: training learns them from the ratings."""

from dataclasses import dataclass

# A film with fewer raters is published with its priors alone, so that no one's rating can be read back from it.
LEAST_RATERS = 3


@dataclass(frozen=True)
class TasteSettings:
    embedding_rank: int = 48
    factor_rank: int = 12
    sweeps: int = 12
    # The heads are fitted on people whom the factors never saw: `folds` parts, until `held_people` have had a turn.
    folds: int = 3
    held_people: int = 1500
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in {"embedding_rank": 1, "factor_rank": 1, "sweeps": 1, "folds": 2, "held_people": 1}.items():
            if getattr(self, name) < least:
                raise ValueError(f"The taste model's {name} must be at least {least}, not {getattr(self, name)}.")
