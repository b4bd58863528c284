"""What a model that rejects the usual request is sent instead."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RequestFallbacks:
    no_temperature: bool = False
    no_schema: bool = False
    """The schema is in the instructions too, and every reply is checked against it."""
    renamed_limit: bool = False


@dataclass
class LearntFallbacks:
    """The fallbacks with which a model last answered."""

    fallbacks: RequestFallbacks = RequestFallbacks()
