"""Signed records: making them, chaining them, and reading how they stand."""
