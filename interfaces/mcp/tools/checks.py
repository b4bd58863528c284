"""The checks with no model in them."""

from grading.check_results import CheckResult
from grading.checks.requests import CitationCheck, CodeCheck, MathCheck, QuoteCheck, RepoCheck, perform
from interfaces.mcp.tool import Caller


def check_quote(asked: QuoteCheck, caller: Caller) -> CheckResult:
    """Fetch a page or PDF and check that it holds a quotation word for word. A paraphrase is `refuted`."""
    return perform(asked)


def check_citation(asked: CitationCheck, caller: Caller) -> CheckResult:
    """Check that a DOI or an arXiv id names a real work that has not been retracted.

    The evidence is the work's real title. Compare it with the one you mean to cite: a real id can name another paper.
    """
    return perform(asked)


def check_math(asked: MathCheck, caller: Caller) -> CheckResult:
    """Work out an arithmetic expression and compare it with a claimed result. The evidence is the true value.

    Whole numbers must be exact, and others right to one part in a million.
    """
    return perform(asked)


def check_repo(asked: RepoCheck, caller: Caller) -> CheckResult:
    """Check that a string or a regular expression is in a code base on the server. The evidence is up to five lines."""
    return perform(asked)


def check_code(asked: CodeCheck, caller: Caller) -> CheckResult:
    """Run Python in a sandbox with no network, and check that it prints exactly the expected output."""
    return perform(asked)
