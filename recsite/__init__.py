"""The wiring of a Soft Focus site: settings, addresses, jobs, accounts and health."""
