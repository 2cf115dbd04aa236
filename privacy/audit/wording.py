"""What each policy hides and what it does not, in words for a member."""

from typing import Any

from privacy.audit.latest import Latest
from privacy.audit.results import AMOUNTS
from ratings.engine.labels import POLICY_TERMS, PolicyTerms

_DECOYS_LEAVE = (
    "Every real rating is still sent. A trained program spots most decoys, because they are mostly little-known films, "
    "and someone who knows a few of your ratings can find your profile."
)
_SWAPS_LEAVE = "Which films you have seen, or whose profile it is."

# For each policy: (hides, does not hide).
WORDS = {
    "camouflage": (
        "The ratings that you hold back, above all of rare films, which say most about who you are. "
        "Those that are sent lie among as many decoys that look like them.",
        "Your broad taste, and roughly how much you rate. A trained program beats a coin at spotting the decoys, "
        "and someone who knows several of your ratings may still find your profile.",
    ),
    "private": (
        "Every rating. The server holds only a backup that it cannot read.",
        "That you have an account, when you sign in, and roughly how much you store.",
    ),
    "none": (
        "Only your dates and notes, and the films that you mark “never publish”.",
        "Which films you have seen, what you thought of them, and from now on when you rate them.",
    ),
    "rrsd": ("Whether a rating is real, from someone who asks only how well it fits your taste.", _DECOYS_LEAVE),
    "mix": (
        "Whether a rating is real, from a casual look: some decoys fit your taste, and some surprise.",
        _DECOYS_LEAVE,
    ),
    "rrs": ("Whether a rating that fits your taste is real. Your surprising ratings stand out.", _DECOYS_LEAVE),
    "rsd": ("Whether a rating is real, from someone who looks only at the stars that you tend to give.", _DECOYS_LEAVE),
    "rr": ("Whether a surprising rating is real, from a casual look.", _DECOYS_LEAVE),
    "distribution": (
        "What you thought of any one film: its rating may be a swap, and no swap looks out of place.",
        f"{_SWAPS_LEAVE} Your overall taste still shows.",
    ),
    "random": (
        "What you thought of any one film, above all a low rating.",
        f"{_SWAPS_LEAVE} Your overall taste still shows.",
    ),
    "neutral": (
        "The opinions that it swaps for 2½ or 3 stars.",
        f"{_SWAPS_LEAVE} Any other rating is plainly real.",
    ),
    "positive": (
        "Which films you loved, since five stars may be a swap.",
        f"{_SWAPS_LEAVE} Any lower rating is plainly real.",
    ),
    "negative": (
        "Which films you hated, since half a star may be a swap.",
        f"{_SWAPS_LEAVE} Any higher rating is plainly real.",
    ),
}


def _amounts(terms: PolicyTerms) -> dict[str, Any]:
    offered = sorted({terms.default, *AMOUNTS[terms.kind]})
    return {"default": terms.default, "least": terms.least, "most": terms.most, "offered": offered}


def described_policies(latest: Latest) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "kind": terms.kind,
            "title": terms.title,
            "hides": WORDS[name][0],
            "does_not_hide": WORDS[name][1],
            "amount": None if terms.kind == "plain" else _amounts(terms),
            "scopes": ["all", "extreme", "levels"] if terms.kind == "substitution" else [],
            "measured": [result for result in latest.results if result["policy"] == name],
        }
        for name, terms in POLICY_TERMS.items()
    ]
