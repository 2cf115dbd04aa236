#!/usr/bin/env python
"""The checkout's name for the `softfocus` command."""

from recsite.cli import main

if __name__ == "__main__":
    main()
