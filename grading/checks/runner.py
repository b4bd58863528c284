"""Runs the checks that an answer's claims call for. Each page and identifier is asked about once."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, TypeVar

from grading.case import Case
from grading.check_results import Check, CheckResult, CheckRun, CheckStatus, Method
from grading.checks.citations import RETRACTION, check_citation, compare_title
from grading.checks.config import Checks
from grading.checks.mentions import Mention, mentions_in
from grading.checks.pages import fetch_page
from grading.checks.quotes import PAGE_TEXT, check_quote
from truthlock.core.errors import UnavailableError

logger = logging.getLogger(__name__)

T = TypeVar("T")

MOST_LOOK_UPS = 30
MOST_SECONDS = 120
"""For one answer. What is past either is recorded as unverifiable."""
MOST_IN_A_CLAIM = 50
MOST_LINKS = 5
"""On which one quotation is looked for."""

_NONE = Method("none")


class CheckRunner:
    """Several threads may call it at once."""

    def __init__(self, checks: Checks) -> None:
        self._checks = checks
        self._mentions_in = lru_cache(maxsize=1)(mentions_in)
        self._known: dict[str, Any] = {}
        self._seconds = 0.0
        self._lock = threading.Lock()

    def inspect(self, case: Case) -> list[CheckRun]:
        if not self._checks.in_answers:
            return []
        if case.span:  # The answer's own words still have their links.
            mentions = self._mentions_in(case.answer.response)
            held = [mention for mention in mentions if mention.start < case.span[1] and case.span[0] < mention.end]
        else:
            held = mentions_in(case.claim)
        distinct = {_identity(mention): mention for mention in held}.values()
        wanted = [mention for mention in distinct if mention.check in self._checks.in_answers]
        if len(wanted) > MOST_IN_A_CLAIM:  # What can lower the grade goes first.
            wanted.sort(key=_urgency)
        found = [
            CheckRun(mention.check, mention.subject, self._result(mention)) for mention in wanted[:MOST_IN_A_CLAIM]
        ]
        if rest := wanted[MOST_IN_A_CLAIM:]:
            why = f"One claim has {MOST_IN_A_CLAIM} checks. From this one on, {len(rest):,} were left out."
            found.append(CheckRun(rest[0].check, rest[0].subject, _NONE.unverifiable(why)))
        return found

    def _result(self, mention: Mention) -> CheckResult:
        if mention.result:
            return mention.result
        try:
            return self._quotation(mention) if mention.check == Check.QUOTE else self._citation(mention)
        except UnavailableError as error:
            return _NONE.unverifiable(error.message)
        except Exception:  # A stranger's page must not be able to fail a verification.
            logger.exception("The %s check failed.", mention.check)
            return _NONE.unverifiable("The check met an error, which has been logged.")

    def _quotation(self, mention: Mention) -> CheckResult:
        """Of several links, any may be the one that is quoted. So it is refuted only if all of them refute it."""
        if self._checks.domains is None:  # Such settings cannot be saved, but stored ones are still read.
            return _NONE.unverifiable("No link in an answer is fetched until the organization sets checks.domains.")
        results = []
        for url in mention.urls[:MOST_LINKS]:
            fetch = partial(self._once, url, partial(fetch_page, url, self._checks.domains))
            with self._timed():  # Searching a large page for each of many quotations takes longer than fetching it.
                result = check_quote(mention.subject, fetch)
            results.append(result.model_copy(update={"detail": f"{url}: {result.detail}"}))
            if result.status == CheckStatus.CHECKED:
                return results[-1]
        if len(mention.urls) > MOST_LINKS:
            return PAGE_TEXT.unverifiable(f"It was not found at the first {MOST_LINKS} links, and there are more.")
        return min(results, key=lambda attempt: attempt.status == CheckStatus.REFUTED)

    def _citation(self, mention: Mention) -> CheckResult:
        with self._timed():
            result = self._once(mention.subject, partial(check_citation, mention.subject, self._checks.registries))
        if mention.admits_retraction and result.method == RETRACTION.name:
            return RETRACTION.unverifiable(f"{result.detail} The answer speaks of a retraction too.", result.evidence)
        return compare_title(result, mention.titles, mention.around)

    @contextmanager
    def _timed(self) -> Iterator[None]:
        """Run one check at a time, on the answer's allowance."""
        with self._lock:
            if self._seconds >= MOST_SECONDS:
                raise UnavailableError(f"One answer has {MOST_SECONDS} seconds for its look-ups.")
            started = time.monotonic()
            try:
                yield
            finally:
                self._seconds += time.monotonic() - started

    def _once(self, name: str, look_up: Callable[[], T]) -> T:
        if name not in self._known:
            if len(self._known) >= MOST_LOOK_UPS:
                raise UnavailableError(f"One answer has {MOST_LOOK_UPS} look-ups.")
            try:
                self._known[name] = look_up()
            except UnavailableError as error:
                self._known[name] = error
        found: T | UnavailableError = self._known[name]
        if isinstance(found, UnavailableError):
            raise UnavailableError(found.message)
        return found


def _identity(mention: Mention) -> tuple[object, ...]:
    """Mentions that agree in this get the same result."""
    return mention.check, mention.subject, mention.urls[: MOST_LINKS + 1], mention.titles


def _urgency(mention: Mention) -> int:
    """Sums that are wrong, then what has yet to be looked up, then the other sums."""
    if mention.result is None:
        return 1
    return 0 if mention.result.status == CheckStatus.REFUTED else 2
