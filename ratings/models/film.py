from typing import Any

from django.db import models

from ratings.titles import title_words


class DerivedText(models.TextField):
    """Holds what the row's `derive_NAME()` gives, on every write, so that any database can search it with LIKE."""

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        return getattr(model_instance, f"derive_{self.name}")()


class Film(models.Model):
    """A film under the site's own id. Vaults refer to that id, so a film is hidden or merged, never deleted."""

    title = models.CharField(max_length=500)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    genres = models.JSONField(default=list, blank=True)
    other_titles = models.JSONField(default=list, blank=True)
    movielens_id = models.PositiveIntegerField("MovieLens id", null=True, blank=True, unique=True)
    imdb_id = models.PositiveIntegerField("IMDb id", null=True, blank=True, unique=True)
    tmdb_id = models.PositiveIntegerField("TMDB id", null=True, blank=True, db_index=True)
    hidden = models.BooleanField(default=False, help_text="Never offered or used as a decoy. Its ratings are kept.")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="aliases")
    changed_at = models.DateTimeField(auto_now=True, db_index=True)
    title_words = DerivedText(default="", editable=False)
    genre_words = DerivedText(default="", editable=False)

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def derive_title_words(self) -> str:
        return " ".join(title_words(" ".join([self.title, *self.other_titles])))

    def derive_genre_words(self) -> str:
        return "".join(f"|{genre.casefold()}|" for genre in self.genres)
