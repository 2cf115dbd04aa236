"""A client that blurs on the caller's machine, for those who will not run a server's scripts. It needs no Django."""

from privacy.client.api import Client
from privacy.client.errors import ClientError
from privacy.client.ledger_file import LedgerFile
from privacy.client.pushing import Plan, plan_push, push
from privacy.client.ratings_file import read_own_ratings
from privacy.client.snapshot import Film, Recommendation, Snapshot

__all__ = [
    "Client",
    "ClientError",
    "Film",
    "LedgerFile",
    "Plan",
    "Recommendation",
    "Snapshot",
    "plan_push",
    "push",
    "read_own_ratings",
]
