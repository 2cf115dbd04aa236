"""Scoring. Nothing here imports Django."""
