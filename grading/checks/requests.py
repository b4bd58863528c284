"""A check that somebody asks for. The API, the command line and MCP all come through `perform`."""

import os
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from django.conf import settings
from pydantic import BeforeValidator, Field, StrictBool

from grading.check_results import Check, CheckResult, Method
from grading.checks.citations import check_citation, compare_title
from grading.checks.code import check_code
from grading.checks.config import CHECKS, Checks
from grading.checks.pages import fetch_page
from grading.checks.quotes import check_quote
from grading.checks.repo import check_repo
from grading.exactness.arithmetic import check_math
from orgs.infra import database
from orgs.organizations import current_org
from truthlock.core.grants import OWN_FOLDER, granted
from truthlock.core.schema import AnyText, SomeText, Spec


def _as_written(value: Any) -> Any:
    return repr(value) if type(value) in (int, float) else value


class CheckRequest(Spec):
    check: ClassVar[Check]

    @abstractmethod
    def run(self, checks: Checks, slug: str | None = None) -> CheckResult:
        """`slug` is the organization's, if there is one."""


class QuoteCheck(CheckRequest):
    check = Check.QUOTE

    quote: AnyText = Field(max_length=10_000, description="The exact words.")
    url: SomeText = Field(max_length=4_000, description="Of an HTML page, a PDF or a text file.")

    def run(self, checks: Checks, slug: str | None = None) -> CheckResult:
        return check_quote(self.quote, partial(fetch_page, self.url, checks.domains))


class CitationCheck(CheckRequest):
    check = Check.CITATION

    identifier: SomeText = Field(max_length=500, description="A DOI or an arXiv id, bare or as a URL.")
    title: SomeText | None = Field(None, max_length=2_000, description="The title under which it is cited, if any.")

    def run(self, checks: Checks, slug: str | None = None) -> CheckResult:
        work = check_citation(self.identifier, checks.registries)
        return compare_title(work, [self.title]) if self.title else work


class MathCheck(CheckRequest):
    check = Check.MATH

    expression: SomeText = Field(description="Numbers, brackets and + - * / // % **.")
    claimed_result: Annotated[AnyText, BeforeValidator(_as_written, json_schema_input_type=float | str)] = Field(
        description="A number. As a string, a long one keeps all its digits."
    )

    def run(self, checks: Checks, slug: str | None = None) -> CheckResult:
        return check_math(self.expression, self.claimed_result)


class RepoCheck(CheckRequest):
    check = Check.REPO

    pattern: SomeText = Field(max_length=2_000)
    path: AnyText = Field(".", max_length=4_000, description="A file or folder, within one that the operator lists.")
    regex: StrictBool = Field(False, description="Read the pattern as an RE2 regular expression, matched line by line.")

    def run(self, checks: Checks, slug: str | None = None) -> CheckResult:
        return check_repo(self.pattern, self.path, regex=self.regex, roots=[*_roots(slug)], private=settings.HOME)


def _roots(slug: str | None) -> Iterator[Path]:
    """Not every organization need have a folder of its own."""
    for listed in granted(settings.REPO_ROOTS, slug):
        if OWN_FOLDER not in listed:
            yield Path(listed)
        elif slug and os.path.lexists(own := listed.replace(OWN_FOLDER, slug)):
            yield Path(own)


class CodeCheck(CheckRequest):
    check = Check.CODE

    snippet: SomeText = Field(max_length=100_000, description="Python, with only the standard library.")
    expected_output: AnyText = Field(max_length=1_000_000, description="All that it prints.")

    def run(self, checks: Checks, slug: str | None = None) -> CheckResult:
        return check_code(self.snippet, self.expected_output, allowed=settings.RUN_CODE, private=settings.HOME)


def perform(asked: CheckRequest) -> CheckResult:
    """Run a check as the current organization has set it."""
    checks = CHECKS.current().spec
    slug = current_org().slug
    if asked.check not in checks.on_request:
        return Method("none").unverifiable(f"This organization leaves {asked.check} out of checks.on_request.")
    database.release_connection()
    return asked.run(checks, slug)
