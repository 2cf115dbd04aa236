from django.conf import settings
from django.db import models


class VaultVersion(models.Model):
    """One state of a member's vault, which the server cannot read. The highest number is the current one."""

    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="vault_versions")
    number = models.PositiveBigIntegerField()
    saved_at = models.DateTimeField(auto_now_add=True)
    size = models.PositiveIntegerField()
    digest = models.CharField(max_length=32)
    blob = models.BinaryField()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["account", "number"], name="one_vault_version_a_number")]

    def __str__(self) -> str:
        return f"Vault version {self.number}"

    @property
    def tag(self) -> str:
        """The ETag. It names the content too, since a site restored from a backup uses numbers again."""
        return f"{self.number}-{self.digest}"
