"""Copying a whole site: to a file, from a file, or from one database to another."""
