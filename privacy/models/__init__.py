from privacy.models.audit import Audit
from privacy.models.release import Release
from privacy.models.vault import VaultVersion

__all__ = ["Audit", "Release", "VaultVersion"]
