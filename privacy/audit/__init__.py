"""Measuring the policies on the corpus, and the live site in groups. docs/privacy.md gives the method."""
