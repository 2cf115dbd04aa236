"""Films, profiles, snapshots and their API."""
