"""A whole site at the size of MovieLens 32M, on PostgreSQL, Redis and Celery: `python -m benchmarks.scale --help`."""
