"""Applies the hierarchy to a grader's proposal, and checks its quotes and values. It is pure, and can only lower."""

from grading.resolver.verdicts import VERSION, refuse, resolve

__all__ = ["VERSION", "refuse", "resolve"]
