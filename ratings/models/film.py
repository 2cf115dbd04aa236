from django.db import models


class Film(models.Model):
    """A film under the site's own id. Vaults refer to that id, so a film is hidden or merged, never deleted."""

    title = models.CharField(max_length=500)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    genres = models.JSONField(default=list, blank=True)
    other_titles = models.JSONField(default=list, blank=True)
    movielens_id = models.PositiveIntegerField(null=True, blank=True, unique=True)
    imdb_id = models.PositiveIntegerField(null=True, blank=True, unique=True)
    tmdb_id = models.PositiveIntegerField(null=True, blank=True, db_index=True)
    hidden = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="aliases")
    changed_at = models.DateTimeField(auto_now=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title
