"""Judging and choosing settings by many runs."""
