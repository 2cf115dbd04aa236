from collections.abc import Sequence
from typing import Any

from django import forms

from privacy.audit.forms import WeightForm
from privacy.audit.results import Measurement
from privacy.dashboard.simulated import BLURRING, at_defaults, name_of
from privacy.release.limits import MOST_FILMS, SIDE_PER_RANK
from ratings.engine.labels import DEFAULT_POLICY, POLICY_TERMS

FAMILIES = {"decoy": "Decoys, at their defaults", "substitution": "Substitutions, at their defaults"}


class GuesserForm(WeightForm):
    """What the guesser's charts show. A wrong or missing choice falls back to the first."""

    compare = forms.ChoiceField(
        required=False, choices=[*FAMILIES.items(), *((name, f"{name}, at each amount") for name in BLURRING)]
    )

    def __init__(self, data: Any, results: Sequence[Measurement]) -> None:
        super().__init__(data)
        self._results = results
        self._blurred = {name_of(each): each for each in results if each["policy"] in BLURRING}
        self._usual = f"{DEFAULT_POLICY} {POLICY_TERMS[DEFAULT_POLICY].default:g}"
        names = sorted(self._blurred, key=lambda name: name != self._usual)
        self.fields["bands"] = forms.ChoiceField(required=False, choices=[(name, name) for name in names])
        self.is_valid()

    @property
    def compared(self) -> list[Measurement]:
        """`none` is always among them, as the curve before blurring."""
        choice = self.cleaned_data.get("compare") or "decoy"
        if choice not in FAMILIES:
            return [each for each in self._results if each["policy"] in (choice, "none")]
        return [
            each
            for each in at_defaults(self._results)
            if each["policy"] in (DEFAULT_POLICY, "none") or POLICY_TERMS[each["policy"]].kind == choice
        ]

    @property
    def banded(self) -> Measurement:
        return self._blurred[self.cleaned_data.get("bands") or self._usual]


class ReleaseForm(forms.Form):
    rank = forms.IntegerField(
        initial=3,
        min_value=1,
        max_value=MOST_FILMS // SIDE_PER_RANK,
        help_text="Lower hides more. At most a tenth of the members or films.",
    )
    sparseness = forms.FloatField(initial=0, min_value=0, max_value=1, help_text="From 0 (no constraint) to 1.")
    threshold = forms.FloatField(initial=0, min_value=0, max_value=0.99, help_text="Smaller entries of H become 0.")
    loss = forms.ChoiceField(choices=[("squared", "Squared error"), ("kl", "Kullback-Leibler")])
