"""Building a snapshot from the catalogue, the corpus and the members' profiles. docs/scale.md gives the design."""

from ratings.rebuild.runner import RebuildFailed, rebuild_now, request_rebuild, tick, work

__all__ = ["RebuildFailed", "rebuild_now", "request_rebuild", "tick", "work"]
