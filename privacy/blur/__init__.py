"""Blurring policies and their measures. Nothing here imports Django."""
