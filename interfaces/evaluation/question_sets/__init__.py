"""Keeping a set of questions about addresses: its evidence, its history, and the review of its answers."""
