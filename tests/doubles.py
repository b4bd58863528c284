"""Stand-ins for the two models, and loopback servers that play a store or a webhook's receiver."""

import json
import re
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from connectors.passages import Currency
from grading.case import Finding, Proposal
from truthlock.core.agents import AgentCard
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason


class HashingEmbedder:
    model = "hashing"

    def embed(self, texts):
        rows = np.full((len(texts), 64), 1e-3, dtype=np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                row[zlib.crc32(word.encode()) % 64] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


NO_FACT = {
    "conversation": r"^(Hello|Hi|Good morning|Thanks|Thank you|Sorry|Sure|Glad|Hope|I hope|Let me know)\b|[:?]$",
    "opinion": r"\b(lovely|beautiful)\b",
    "creative": r"^Write a poem\b",
}
"""The claims that the stand-in takes to state no fact."""


class LiteralGrader:
    """A sentence backs a claim that it repeats, and contradicts one that differs only in a number."""

    card = AgentCard("literal", "local", "1")

    def __init__(self):
        self.reset()

    def reset(self):
        self.graded = []
        self.before_grading = lambda case: None

    def grade(self, cases):
        return [self._propose(case) for case in cases]

    def _propose(self, case):
        if kind := next((kind for kind, pattern in NO_FACT.items() if re.search(pattern, case.claim)), None):
            findings = tuple(Finding(evidence.id, Stance.NEUTRAL) for evidence in case.evidence)
            return Proposal(Grade.NOT_APPLICABLE, Reason.NOT_VERIFIABLE, "", 0.0, findings, claim_type=kind)
        self.before_grading(case)
        self.graded.append(case.claim)
        findings = tuple(self._finding(case.claim, evidence) for evidence in case.evidence)
        usable = (Currency.IN_FORCE, Currency.UNDATED)
        telling = [
            finding.stance
            for finding, evidence in zip(findings, case.evidence, strict=True)
            if finding.stance != Stance.NEUTRAL and case.currency(evidence) in usable
        ]
        if not telling:
            return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "Nothing says this.", 0.0, findings)
        if telling[0] == Stance.SUPPORTS:
            return Proposal(Grade.VERIFIED, Reason.STATED_IN_SOURCE, f"A source says: {case.claim}", 0.99, findings)
        return Proposal(Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE, "Another number.", 0.01, findings)

    def _finding(self, claim, evidence):
        for sentence in re.split(r"(?<=[.!?])\s+", evidence.passage.text):
            if sentence == claim:
                return Finding(evidence.id, Stance.SUPPORTS, sentence)
            if re.sub(r" [\d.]+ ", " ", sentence) == re.sub(r" [\d.]+ ", " ", claim):
                return Finding(evidence.id, Stance.CONTRADICTS, sentence)
        return Finding(evidence.id, Stance.NEUTRAL)


GRADER = LiteralGrader()


def installed_grader(spec):
    return GRADER


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Server:
    """`answer` takes a request, and returns a status, a body (bytes or JSON) and perhaps headers."""

    answer: object = lambda request: (200, {})
    requests: list = field(default_factory=list)

    def __enter__(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Received(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
                server.requests.append(request)
                status, reply, *headers = server.answer(request)
                data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(data), **(headers[0] if headers else {})}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *args):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *args: None  # A client that has timed out breaks the pipe.
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._http.server_port}"
