"""How an organization weighs its sources. Every default is the strict one."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from connectors.passages import Currency
from truthlock.core.schema import Spec


class Rules(Spec):
    on_conflict: Literal["prefer_higher_tier", "require_review"] = "prefer_higher_tier"
    on_undated_source: Literal["unconfirmed", "supported", "allow"] = "unconfirmed"
    on_superseded_source: Literal["unconfirmed", "supported"] = "unconfirmed"
    on_unspecified_revision: Literal["require_review", "allow"] = "require_review"

    def counts_as_current(self, currency: Currency) -> bool:
        return currency == Currency.IN_FORCE or (
            currency == Currency.UNDATED and self.on_undated_source != "unconfirmed"
        )


THRESHOLD_PRESETS = {
    "strict": {"verified": 0.9, "supported": 0.7},
    "balanced": {"verified": 0.9, "supported": 0.5},
}


class Thresholds(Spec):
    """The least support, from the grader, that each passing grade needs."""

    verified: float = Field(THRESHOLD_PRESETS["strict"]["verified"], gt=0, le=1)
    supported: float = Field(THRESHOLD_PRESETS["strict"]["supported"], gt=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _expand_preset(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if value not in THRESHOLD_PRESETS:
            raise ValueError("use strict, balanced, or numbers for verified and supported")
        return THRESHOLD_PRESETS[value]

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.supported > self.verified:
            raise ValueError("the threshold for supported cannot be above the one for verified")
        return self
