"""Runs a command with DATABASE_URL set to a throwaway PostgreSQL."""

import os
import subprocess
import sys

from tests.support.services import Postgres

if __name__ == "__main__":
    with Postgres() as server:
        code = subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": server.new_database("softfocus")})
    sys.exit(code)
