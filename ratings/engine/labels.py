"""The label that a stored profile carries: which policy blurred it, and how much."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["camouflage", "decoy", "substitution", "plain"]
# "all", "extreme", or the ratings (in stars) that may be replaced.
Scope = str | tuple[float, ...]


@dataclass(frozen=True)
class PolicyTerms:
    """A policy's kind, the plain words for it, and the amounts that it takes."""

    kind: Kind
    title: str
    default: float = 0
    least: float = 0
    most: float = 0


POLICY_TERMS: dict[str, PolicyTerms] = {
    "camouflage": PolicyTerms("camouflage", "Hold most back, and hide the rest among decoys", 0.7, 0.1, 0.9),
    "private": PolicyTerms("plain", "Share nothing"),
    "none": PolicyTerms("plain", "Share as is"),
    "rrsd": PolicyTerms("decoy", "Add decoys that follow your taste", 0.5, 0, 3),
    "mix": PolicyTerms("decoy", "Add decoys, most predicted and some random", 0.5, 0, 3),
    "rrs": PolicyTerms("decoy", "Add decoys with your predicted rating", 0.5, 0, 3),
    "rsd": PolicyTerms("decoy", "Add decoys rated the way you rate", 0.5, 0, 3),
    "rr": PolicyTerms("decoy", "Add decoys with random ratings", 0.5, 0, 3),
    "distribution": PolicyTerms("substitution", "Swap some ratings for typical ones", 0.3, 0, 0.9),
    "random": PolicyTerms("substitution", "Swap some ratings for random ones", 0.3, 0, 0.9),
    "neutral": PolicyTerms("substitution", "Swap some ratings for middling ones", 0.3, 0, 0.9),
    "positive": PolicyTerms("substitution", "Swap some ratings for the highest", 0.3, 0, 0.9),
    "negative": PolicyTerms("substitution", "Swap some ratings for the lowest", 0.3, 0, 0.9),
}
DEFAULT_POLICY = "camouflage"


class LabelError(ValueError):
    """A policy, amount or scope that does not exist. `field` says which."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class PolicyLabel:
    name: str
    amount: float = 0
    scope: Scope = "all"

    @classmethod
    def checked(cls, name: str, amount: float | None = None, scope: Scope | None = None) -> "PolicyLabel":
        """A label with its defaults filled in. `none` and `private` take no amount, and ignore one."""
        terms = POLICY_TERMS.get(name)
        if terms is None:
            raise LabelError("name", f"There is no policy {name!r}. Choose from {', '.join(POLICY_TERMS)}.")
        if amount is None or terms.kind == "plain":
            amount = terms.default
        if not terms.least <= amount <= terms.most:
            raise LabelError("amount", f"The amount of {name} runs from {terms.least} to {terms.most}, not {amount}.")
        if scope is None or scope == "all":
            return cls(name, amount)
        if terms.kind != "substitution":
            raise LabelError("scope", f"Only substitutions have a scope, and {name} is not one.")
        if not scope or (isinstance(scope, str) and scope != "extreme"):
            raise LabelError("scope", "A scope is all, extreme, or a list of ratings such as 0.5,5.")
        return cls(name, amount, scope if isinstance(scope, str) else tuple(sorted(set(scope))))

    @property
    def kind(self) -> Kind:
        return POLICY_TERMS[self.name].kind
