from typing import Any

from django import forms

from privacy.audit.latest import DEFAULT_WEIGHT


class WeightForm(forms.Form):
    """Reads λ from a query string. Python reserves the word, so its field is added by hand."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["lambda"] = forms.FloatField(min_value=0, max_value=1, required="lambda" in self.data)

    @property
    def weight(self) -> float:
        """The default where λ is missing or wrong."""
        self.is_valid()
        chosen: float | None = self.cleaned_data.get("lambda")
        return DEFAULT_WEIGHT if chosen is None else chosen
