"""The checks with no model in them. Each answers 200 whatever it finds, and signs nothing."""

from rest_framework.request import Request
from rest_framework.response import Response

from grading.check_results import CheckResult
from grading.checks.requests import CitationCheck, CodeCheck, MathCheck, QuoteCheck, RepoCheck, perform
from orgs.api.base import OrgView, reply
from orgs.api.schema import documented
from orgs.roles import Capability


class CheckView(OrgView):
    needs = {"POST": Capability.CHECK}


class QuoteView(CheckView):
    @documented("Check a quotation", {200: CheckResult}, body=QuoteCheck)
    def post(self, request: Request) -> Response:
        """Whether these words are on the page. Case and spacing are ignored, and punctuation is not."""
        return reply(perform(self.body(QuoteCheck)))


class CitationView(CheckView):
    @documented("Check a citation", {200: CheckResult}, body=CitationCheck)
    def post(self, request: Request) -> Response:
        """Whether a DOI or an arXiv id names a real work that has not been retracted. The evidence is its title."""
        return reply(perform(self.body(CitationCheck)))


class MathView(CheckView):
    @documented("Check arithmetic", {200: CheckResult}, body=MathCheck)
    def post(self, request: Request) -> Response:
        """Whether an expression has the claimed value: exactly in whole numbers, and else to one part in a million."""
        return reply(perform(self.body(MathCheck)))


class RepoView(CheckView):
    @documented("Check a code base", {200: CheckResult}, body=RepoCheck)
    def post(self, request: Request) -> Response:
        """Whether a string or a pattern is in the files under a path. The evidence is up to five lines."""
        return reply(perform(self.body(RepoCheck)))


class CodeView(CheckView):
    @documented("Check a snippet", {200: CheckResult}, body=CodeCheck)
    def post(self, request: Request) -> Response:
        """Whether Python code prints this, in a sandbox. It is `unverifiable` unless the operator has turned it on."""
        return reply(perform(self.body(CodeCheck)))
