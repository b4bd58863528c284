"""Receipts: a content hash anchored in the log, with no grading."""
