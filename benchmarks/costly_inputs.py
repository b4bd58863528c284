"""What the costliest requests take from an embedded server with 2 GB, and how long another organization waits.

usage: python -m benchmarks.costly_inputs

The models are real. Each input is sent twice: alone, to count the server's CPU time for each of its requests, and
beside another organization's answers. The slowest of those is set against their median on the idle server.
"""

import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count

import httpx

from benchmarks.rig.measuring import (
    UNLIMITED,
    cpu_seconds,
    family,
    org_file,
    peak_megabytes,
    report,
    seconds_for,
    source,
    verify,
)
from tests.stack.production import REAL, Installation
from truthlock.core.limits import Limits

MEMORY_BYTES = 2_000_000_000
CPU_SECONDS = 5
SLOWDOWN = 5
PATIENCE_SECONDS = 30

LIMITS = Limits()
FACTS = (
    "The P40 pump holds {} litres of oil.",
    "The relief valve opens at {} bar.",
    "The impeller nut is tightened to {} Nm.",
)
MANUAL = source("manual", "\n\n".join(fact.format(7) for fact in FACTS))
_numbers = count(10)


def answer(claims):
    """Return a new answer each time, so that no cache helps."""
    return " ".join(fact.format(next(_numbers)) for fact in FACTS[:claims])


def of_response(text):
    """Its end differs each time."""
    return json.dumps({"response": f"{text[:-6]} {next(_numbers)}"}).encode()


def of_document(text):
    return json.dumps({"response": answer(1), "documents": [{"title": str(next(_numbers)), "text": text}]}).encode()


def wide_row(columns, long_cell):
    cells = ["valve " * 47 + "🙂"] * (columns - 1) + ["pump runs " * (long_cell // 10)]
    return "\n".join(f"|{'|'.join(row)}|" for row in (["h"] * columns, ["-"] * columns, cells))


def prose(characters):
    sentence = "Station {} has a pump of {} kg, which the crew on duty looks over at the start of every week. "
    paragraphs = []
    for station in range(characters // 400):
        paragraphs.append("".join(sentence.format(station, kg) for kg in range(5)))
    return "\n\n".join(paragraphs)[:characters]


INPUTS = {
    "a document's row of 3,300 cells": lambda: [of_document(wide_row(3_300, 1_000_000))],
    "two rows of 567,000 characters": lambda: [of_document(wide_row(1_000, 280_000)) for _ in range(2)],
    "a document of 2,000,000 characters": lambda: [of_document(prose(LIMITS.document_characters - 10))],
    "a document of 20,000 list items": lambda: [of_document("- pump\n" * LIMITS.document_blocks)],
    "a document of nested brackets": lambda: [of_document("[" * 50_000 + "pump" + "]" * 49_996)],
    "twenty answers of 20,000 words": lambda: [of_response("pump " * 20_000) for _ in range(20)],
    "an answer of nested brackets": lambda: [of_response("([" * 24_990 + "pump" + "])" * 24_993)],
    "an answer's row of 14,285 cells": lambda: [of_response("| pump " * 14_285)],
    "a number of a million digits": lambda: [b'{"response": %b}' % (b"1" * 1_000_000)],
}
"""Each gives the bodies that are sent at once."""


class Site:
    def __init__(self, installation):
        costly = org_file("costly", [MANUAL])
        costly["hierarchy"]["request_documents"] = {}
        self._costly = installation.create_org(costly)
        self._other = installation.create_org(org_file("other", [MANUAL]))
        self.server = installation.serve()
        self._idle = statistics.median([self._other_answer() for _ in range(7)][2:])

    def send(self, bodies):
        """Return the replies. Each must be an acceptance, or a refusal in the API's own words."""
        with ThreadPoolExecutor(len(bodies)) as pool:
            replies = list(pool.map(self._post, bodies))
        for reply in replies:
            assert reply.status_code in (202, 400, 413, 422, 429), reply.text
            assert reply.status_code != 429 or "Retry-After" in reply.headers
            assert "sys.set_int" not in reply.text
        return replies

    def finish(self, bodies):
        """Send the bodies, and return the replies once each that was accepted has ended."""
        replies = self.send(bodies)
        deadline = time.monotonic() + PATIENCE_SECONDS
        for accepted in (reply.json() for reply in replies if reply.status_code == 202):
            wait = max(0, deadline - time.monotonic())
            record = self._costly.get(f"/api/v1/verifications/{accepted['id']}?wait={wait:.1f}").json()
            assert record["status"] in ("completed", "failed"), f"Unfinished after {PATIENCE_SECONDS} seconds."
            assert "server's log" not in (record["error"] or ""), self.server.log[-2000:]
        return replies

    def cost(self, what, bodies):
        before = cpu_seconds(self.server.pid)
        replies = self.finish(bodies)
        seconds = (cpu_seconds(self.server.pid) - before) / len(bodies)
        return report(f"{what}: CPU seconds", seconds, statuses(replies), at_most=CPU_SECONDS)

    def beside(self, work, bodies):
        """Return the work's replies, and the other organization's slowest answer meanwhile."""
        with ThreadPoolExecutor(1) as pool:
            load = pool.submit(work, bodies)
            times = [self._other_answer()]
            while not load.done():
                times.append(self._other_answer())
        return load.result(), max(times)

    def slowdown(self, what, seconds):
        detail = f"{seconds:.2f} and {self._idle:.2f} s"
        return report(f"{what}: another's answer", seconds / self._idle, detail, at_most=SLOWDOWN)

    def large_bodies(self):
        what = "twenty bodies of 32 MB"
        bodies = [b'{"response": "%b"}' % (b"pump " * 6_399_990)] * 20
        yield self.cost(what, bodies)
        replies, slowest = self.beside(self.finish, bodies)
        yield held_back(what, replies)
        yield self.slowdown(what, slowest)

    def many_answers(self):
        """It leaves a backlog of ordinary answers, which would take minutes."""
        what = "300 answers at once"
        bodies = [json.dumps({"response": answer(3)}).encode() for _ in range(300)]
        replies, slowest = self.beside(self.send, bodies)
        yield held_back(what, replies)
        yield self.slowdown(what, slowest)
        yield self.slowdown("their backlog", max(self._other_answer() for _ in range(3)))

    def peak(self):
        gigabytes = sum(peak_megabytes(self.server.pid)) / 1000
        return report("peak memory, in GB", gigabytes, "all its processes", at_most=MEMORY_BYTES / 1e9)

    def _post(self, body):
        """With hundreds of connections, httpx's pool takes seconds from the process that does the timing."""
        url = self._costly.base_url
        key = self._costly.headers["Authorization"]
        with closing(HTTPConnection(url.host, url.port)) as connection:
            connection.request("POST", "/api/v1/verifications", body, {"Authorization": key})
            reply = connection.getresponse()
            return httpx.Response(reply.status, headers=reply.getheaders(), content=reply.read())

    def _other_answer(self):
        return seconds_for(verify, self._other, answer(3))


def held_back(what, replies):
    refused = sum(reply.status_code == 429 for reply in replies)
    return report(f"{what}: told to retry", refused, statuses(replies), at_least=1)


def statuses(replies):
    return ", ".join(map(str, sorted({reply.status_code for reply in replies})))


@contextmanager
def capped_site():
    capped = ["prlimit", f"--data={MEMORY_BYTES}", *REAL]
    environ = UNLIMITED | {"OPENBLAS_NUM_THREADS": "1"}  # It would set memory aside for each of the machine's cores.
    with Installation(environ, capped) as installation:
        site = Site(installation)
        processes = family(site.server.pid)
        yield site
        assert family(site.server.pid) == processes, f"A process died.\n{site.server.log[-2000:]}"
        assert "MemoryError" not in site.server.log, site.server.log[-2000:]


def main():
    with capped_site() as site:
        for what, bodies in INPUTS.items():
            yield site.cost(what, bodies())
            yield site.slowdown(what, site.beside(site.finish, bodies())[1])
        yield from site.large_bodies()
        yield site.peak()
    # The cap counts each thread's whole stack, used or not. That is 0.5 GB in a burst, so it has a server of its own.
    with capped_site() as site:
        yield from site.many_answers()
        yield site.peak()


if __name__ == "__main__":
    sys.exit(not all(list(main())))
