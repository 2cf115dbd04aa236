from django.conf import settings
from django.db import models

from ratings.engine.labels import PolicyLabel


class ProfileQuerySet(models.QuerySet["Profile"]):
    def included(self) -> "ProfileQuerySet":
        """The profiles that a rebuild learns from."""
        return self.filter(account__is_active=True, account__left_out=False)


class Profile(models.Model):
    """What a member published: one label and one run of bytes. It has no time, so nothing dates a rating."""

    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="profile")
    policy = models.CharField(max_length=20)
    amount = models.FloatField()
    scope = models.JSONField(help_text="all, extreme, or a list of ratings.")
    size = models.PositiveIntegerField(help_text="Rows, decoys included.")
    digest = models.CharField(max_length=32, help_text="Of the label and the rows. It serves as the ETag.")
    packed = models.BinaryField(help_text="The rows, as ratings.profiles.rows packs them.")

    objects = ProfileQuerySet.as_manager()

    def __str__(self) -> str:
        return "A published profile"

    @property
    def label(self) -> PolicyLabel:
        return PolicyLabel(self.policy, self.amount, self.scope if isinstance(self.scope, str) else tuple(self.scope))
