"""What an organization configures about review."""

from pydantic import Field

from orgs.config import Section
from truthlock.core.schema import Spec


class Review(Spec):
    second_reviewer: bool = False
    """Whether a ruling that raises a grade needs two reviewers."""
    lease_minutes: int = Field(15, ge=1, le=1440)


REVIEW = Section("review", Review)
