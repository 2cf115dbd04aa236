"""Versioned sets of arrays in Django's storage, and the one that each web process maps into memory."""

from ratings.snapshots.current import current_snapshot, snapshot_to_serve, watch_snapshots
from ratings.snapshots.loaded import LoadedSnapshot

__all__ = ["LoadedSnapshot", "current_snapshot", "snapshot_to_serve", "watch_snapshots"]
