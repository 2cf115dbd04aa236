"""The options by which a command names a policy."""

from argparse import ArgumentParser

from ratings.engine.labels import DEFAULT_POLICY, POLICY_TERMS, LabelError, PolicyLabel, Scope
from ratings.engine.scale import HALF_STARS


def add_policy_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--policy", type=str.lower, choices=POLICY_TERMS, default=DEFAULT_POLICY, help=f"(default: {DEFAULT_POLICY})")
    add("--amount", type=float, help="the share withheld or replaced, or the decoys for each rating")
    add("--scope", help="what a substitution may replace: all (default), extreme, or ratings such as 0.5,4.5,5")


def label_from_options(policy: str, amount: float | None, scope: str | None) -> PolicyLabel:
    return PolicyLabel.checked(policy, amount, None if scope is None else _scope(scope.strip().lower()))


def _scope(text: str) -> Scope:
    try:
        stars = tuple(float(part) for part in text.replace(",", " ").split())
    except ValueError:
        return text
    if stray := [value for value in stars if value not in HALF_STARS.steps]:
        raise LabelError("scope", f"A scope lists half stars from 0.5 to 5, and {stray[0]:g} is not one.")
    return stars
