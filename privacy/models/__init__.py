from privacy.models.vault import VaultVersion

__all__ = ["VaultVersion"]
