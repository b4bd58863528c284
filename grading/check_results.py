"""What a check says."""

from dataclasses import dataclass
from enum import StrEnum, auto

from pydantic import BaseModel, ConfigDict, Field


class Check(StrEnum):
    QUOTE = auto()
    CITATION = auto()
    MATH = auto()
    REPO = auto()
    CODE = auto()


class CheckStatus(StrEnum):
    CHECKED = auto()
    REFUTED = auto()
    UNVERIFIABLE = auto()


class CheckResult(BaseModel):
    model_config = ConfigDict(frozen=True)

    status: CheckStatus = Field(description="`unverifiable` says nothing for or against.")
    method: str = Field(description="How it was checked. Stable, for programs.")
    evidence: str | None = Field(description="What was found: the words, title, value, lines or output.")
    detail: str = Field(description="For people.")


@dataclass(frozen=True)
class Method:
    """Makes the results of one way of checking. The name is signed, so it holds no user's text."""

    name: str

    def checked(self, detail: str, evidence: str | None = None) -> CheckResult:
        return CheckResult(status=CheckStatus.CHECKED, method=self.name, evidence=evidence, detail=detail)

    def refuted(self, detail: str, evidence: str | None = None) -> CheckResult:
        return CheckResult(status=CheckStatus.REFUTED, method=self.name, evidence=evidence, detail=detail)

    def unverifiable(self, detail: str, evidence: str | None = None) -> CheckResult:
        return CheckResult(status=CheckStatus.UNVERIFIABLE, method=self.name, evidence=evidence, detail=detail)


@dataclass(frozen=True)
class CheckRun:
    """One check of something that a claim holds."""

    check: Check
    subject: str
    """The answer's own words: the sum, the quotation or the identifier."""
    result: CheckResult
    lowered: bool = False
    """Whether it lowered the claim's grade."""
