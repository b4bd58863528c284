"""Timing two things in turns, and printing each figure beside its aim."""

import json
import os
import socket
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

REAL = [sys.executable, "-m", "benchmarks.rig.command"]
STAND_INS = [*REAL, "--stand-ins"]
UNLIMITED = {"TRUTHLOCK_MAX_REQUESTS_PER_MINUTE": "100000000"}


def source(source_id, text, **more):
    return {"id": source_id, "title": "Manual", "revision": "1", "effective": "2025-03-01", "text": text} | more


def org_file(slug, *tiers, **sections):
    ranked = [{"name": f"Tier {rank}", "sources": sources} for rank, sources in enumerate(tiers, 1)]
    return {"org": {"slug": slug}, "hierarchy": {"tiers": ranked}} | sections


def completed(client, answer, **context):
    record = client.post("/api/v1/verifications?wait=60", json={"response": answer} | context).raise_for_status().json()
    while record["status"] != "completed":
        assert record["status"] != "failed", record["error"]
        record = client.get(f"/api/v1/verifications/{record['id']}?wait=60").raise_for_status().json()
    return record


def verify(client, answer, **context):
    """A refused claim is quick, and would flatter a time."""
    record = completed(client, answer, **context)
    assert "refused" not in [claim["grade"] for claim in record["claims"]], record
    return record


def seconds_for(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def seconds_covered(lines):
    """Each line has the start and the end of a call. Time in which calls overlap counts once."""
    covered = reached = 0
    for start, end in sorted(tuple(map(float, line.split())) for line in lines.splitlines()):
        covered += max(0, end - max(start, reached))
        reached = max(reached, end)
    return covered


def in_turns(*measures, rounds):
    """Return the median of each. Taking turns lets a busy moment of the machine fall on all alike."""
    for measure in measures:  # The first round only warms up.
        measure()
    results = []
    for _ in range(rounds):
        results.append([measure() for measure in measures])
    return [statistics.median(column) for column in zip(*results, strict=True)]


def requests_a_second(client, path, body, *, callers=4, calls_each=150):
    """Over bare sockets, since an HTTP library would cost as much as the server does."""
    data = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: {client.headers['Authorization']}\r\n"
    request = f"{head}Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data

    def call(_):
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
            for _ in range(calls_each):
                connection.sendall(request)
                reply = b""
                while not reply.endswith((b"}", b"\r\n0\r\n\r\n")) or (b"chunked" in reply and reply.endswith(b"}")):
                    reply += connection.recv(65_536)
                assert reply.startswith(b"HTTP/1.1 200"), reply

    with ThreadPoolExecutor(callers) as pool:
        return callers * calls_each / seconds_for(lambda: list(pool.map(call, range(callers))))


def family(pid):
    """Return a process and its descendants."""
    children = []
    for thread in Path("/proc", str(pid), "task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # The thread has ended.
            children += (thread / "children").read_text().split()
    return [int(pid), *(member for child in children for member in family(child))]


def cpu_seconds(pid):
    ticks = 0
    for member in family(pid):
        user, system = Path("/proc", str(member), "stat").read_text().rpartition(")")[2].split()[11:13]
        ticks += int(user) + int(system)
    return ticks / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid):
    """Return the peak resident memory of a process and of each of its descendants."""
    statuses = (Path("/proc", str(member), "status").read_text() for member in family(pid))
    return [int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6 for status in statuses]


def report(what, figure, detail, *, at_least=None, at_most=None):
    """Print a line, and return whether the figure holds."""
    holds = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
    status = "ok" if holds else "MISS"
    if at_least is not None:
        aim = f"at least {at_least}"
    elif at_most is not None:
        aim = f"at most {at_most}"
    else:
        aim = ""
        status = ""
    print(f"{status:4} {what:58} {figure:7.2f}  {aim:13} {detail}", flush=True)
    return holds
