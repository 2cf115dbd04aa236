"""The admin's forms for films."""

import re
from typing import Any

from django import forms
from django.contrib.admin.widgets import AdminTextInputWidget
from django.db.models import QuerySet
from django.http import QueryDict

from ratings.models import Film
from ratings.titles import imdb_text, tidy_genres


def imdb_number(text: str) -> int | None:
    """From 133093, tt0133093 or the film's address on IMDb."""
    found = re.fullmatch(r"(?:(?:\S*/)?tt)?0*([0-9]{1,9})(?:[/?]\S*)?", text)
    return int(found[1]) or None if found else None


class TextList(forms.CharField):
    """A list of strings, edited as text."""

    def __init__(self, separator: str, **options: Any) -> None:
        super().__init__(required=False, max_length=5000, **options)
        self.separator = separator

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        items = (item.strip() for item in super().clean(value).split(self.separator[0]))
        return list(dict.fromkeys(filter(None, items)))


class FilmForm(forms.ModelForm):
    year = forms.IntegerField(required=False, min_value=1870, max_value=2199)
    genres = TextList(", ", widget=AdminTextInputWidget, help_text="With commas between them, such as Comedy, Sci-Fi.")
    other_titles = TextList("\n", widget=forms.Textarea({"rows": 3}), help_text="One on each line.")
    imdb_id = forms.CharField(
        label="IMDb id",
        widget=AdminTextInputWidget,
        required=False,
        help_text="Such as tt0133093, or the film's address.",
    )

    class Meta:
        model = Film
        fields = ["title", "year", "genres", "other_titles", "imdb_id", "tmdb_id", "movielens_id", "hidden"]

    def clean_genres(self) -> list[str]:
        return list(tidy_genres(self.cleaned_data["genres"]))

    def clean_imdb_id(self) -> int | None:
        text = self.cleaned_data["imdb_id"]
        if text and not imdb_number(text):
            raise forms.ValidationError("An IMDb id looks like tt0133093.")
        return imdb_number(text)

    def clean(self) -> dict[str, Any]:
        """A second film of one title and year makes every import of it ambiguous, unless IMDb ids tell them apart."""
        given = self.cleaned_data
        if {"title", "year"}.intersection(self.changed_data) and "title" in given and not given.get("imdb_id"):
            twins = Film.objects.filter(title__iexact=given["title"], year=given.get("year"), merged_into=None)
            if twin := twins.exclude(pk=self.instance.pk).first():
                advice = "If this is another film of that name, give its IMDb id."
                raise forms.ValidationError(f"The catalogue already has {twin}, as film {twin.pk}. {advice}")
        return super().clean() or given


class FilmChoice(forms.ModelChoiceField):
    def label_from_instance(self, film: Film) -> str:
        facts = [f"id {film.pk}", imdb_text(film.imdb_id) if film.imdb_id else "", *film.genres]
        return f"{film}: {', '.join(filter(None, facts))}"


class SurvivorForm(forms.Form):
    def __init__(self, films: QuerySet[Film], data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["survivor"] = FilmChoice(films.order_by("id"), widget=forms.RadioSelect, label="The film to keep")
