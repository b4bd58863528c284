"""What an organization configures about its records."""

from typing import Literal

from pydantic import Field

from orgs.config import Section
from truthlock.core.schema import Spec


class Records(Spec):
    public_page: Literal["full", "grades", "off"] = "full"
    retention_days: int | None = Field(None, ge=1, le=36_500)


RECORDS = Section("records", Records)
