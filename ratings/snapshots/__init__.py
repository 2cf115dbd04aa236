"""Versioned sets of arrays in Django's storage, and the one that each web process maps into memory."""

from ratings.snapshots.current import current_snapshot, watch_snapshots
from ratings.snapshots.loaded import LoadedSnapshot

__all__ = ["LoadedSnapshot", "current_snapshot", "watch_snapshots"]
