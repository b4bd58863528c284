"""Giving an answer back as it may be used: edited, repaired, or released as it streams."""
