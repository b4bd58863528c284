"""Each limit, at its default, against a real server that has little memory to spare."""

import http.client
import json
import os
import sys
from dataclasses import fields
from pathlib import Path

import httpx
import pytest
from django.conf import settings

from orgs.models import Job
from tests.stack.production import Web
from tests.tenants import CHARGE, Tenant, source
from truthlock.core.limits import Limits

pytestmark = pytest.mark.service

MEMORY_BYTES = 1_000_000_000
MOST = Limits()
RATE = 100
"""In place of the 6,000 requests a minute of a key, which are slow to send."""


def repeated(start, item, end):
    """Return a body that is just within the limit on bytes."""
    return start + item * ((MOST.request_bytes - 100) // len(item)) + end


def pdf_of(pages):
    kids = " ".join(f"{3 + page} 0 R" for page in range(pages))
    objects = ["/Type/Catalog/Pages 2 0 R", f"/Type/Pages/Count {pages}/Kids[{kids}]"]
    objects += ["/Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]"] * pages
    text = "%PDF-1.4\n"
    table = ""
    for number, members in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj<<{members}>>endobj\n"
    size = len(objects) + 1
    ending = (
        f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer<</Root 1 0 R/Size {size}>>\nstartxref\n{len(text)}\n%%EOF"
    )
    return (text + ending).encode()


def turn(content):
    return {"role": "user", "content": content}


BODIES = {
    "response_characters": lambda: repeated('{"response": "😀'.encode(), b"word ", b'"}'),
    "question_characters": lambda: {"response": CHARGE, "question": "?" * (MOST.question_characters + 1)},
    "history_turns": lambda: {"response": CHARGE, "history": [turn("")] * (MOST.history_turns + 1)},
    "history_characters": lambda: {"response": CHARGE, "history": [turn("?" * MOST.history_characters), turn("?")]},
    "claims": lambda: {"response": "- It has 2 feet.\n" * 5_000},
    "claims, listed": lambda: {"response": CHARGE, "claims": [CHARGE] * (MOST.claims + 1)},
    "claim_characters": lambda: {"response": "A" * 30_000, "claims": ["A" * 30_000] * MOST.claims},
    "document_marks": lambda: {"response": CHARGE, "documents": [{"text": "[" * MOST.document_characters}]},
    "document_blocks": lambda: {"response": CHARGE, "documents": [{"text": "1. " * 600_000}]},
    "documents": lambda: {"response": CHARGE, "documents": [{"text": ""}] * 20_000},
    "document_characters": lambda: {"response": CHARGE, "documents": [{"text": "word " * 30_000}] * MOST.documents},
    "request_values, mistakes": lambda: repeated(b'{"response": "A", "claims": [', b"1,", b"1]}"),
    "request_values, lists": lambda: repeated(b"[", b"[],", b"[]]"),
    "request_values, texts": lambda: repeated(b"[", b'"ab",', b'""]'),
    "request_values, nested": lambda: repeated(b"", b"[", b""),
}


@pytest.fixture(scope="module")
def tenant(database):
    tenant = Tenant()
    tenant.apply([source()], hierarchy={"request_documents": {}})
    return tenant


@pytest.fixture(scope="module")
def capped(database):
    command = ["prlimit", f"--data={MEMORY_BYTES}", sys.executable, "-m", "tests.stack.stand_ins", "serve"]
    environ = settings.SUBPROCESS_ENVIRON | {
        "PYTHONPATH": os.fspath(Path(__file__).parents[2]),
        "OPENBLAS_NUM_THREADS": "1",  # It would set memory aside for each of the machine's cores.
        "TRUTHLOCK_MAX_REQUESTS_PER_MINUTE": str(RATE),
    }
    Job.objects.across_orgs().delete()  # The server would run what earlier tests left, against ports that are gone.
    with Web([*command, "--port", "{port}"], environ=environ) as server:
        yield server
        assert httpx.get(f"{server.url}/health", timeout=120).status_code == 200
        assert "ERROR" not in server.log, server.log


@pytest.fixture
def client(capped, tenant):
    headers = {"Authorization": f"Bearer {tenant.new_key('admin')}"}
    with httpx.Client(base_url=capped.url, headers=headers, timeout=120) as client:
        yield client


def refusal(status, problem):
    """Return the status, and the limit whose variable it names."""
    return status, problem["detail"].partition("TRUTHLOCK_MAX_")[2].partition(".")[0].lower()


def test_every_limit_is_tried():
    tried = {"request_bytes", "file_bytes", "file_pages", "requests_per_minute", "public_requests_per_minute"}
    tried |= {"passage_characters", "searched_characters"}  # In tests/connectors/test_inline.py.
    tried |= {"unfinished_verifications", "unfinished_bytes", "stored_bytes", "bytes_in_flight"}  # In test_room.py.
    assert tried | {case.partition(",")[0] for case in BODIES} == {limit.name for limit in fields(Limits)}


@pytest.mark.parametrize("case", BODIES)
def test_a_body_past_a_limit_is_refused_by_name(client, case):
    body = BODIES[case]()
    reply = client.post("/api/v1/verifications", content=body if isinstance(body, bytes) else json.dumps(body))
    assert refusal(reply.status_code, reply.json()) == (413, case.partition(",")[0])
    assert client.get("/api/v1/verifications").json()["results"] == []


def test_the_other_doors_count_values_too(client):
    for path in "/mcp", "/tools/verify_claim":
        reply = client.post(path, content=BODIES["request_values, lists"]())
        assert refusal(reply.status_code, reply.json()) == (413, "request_values")


def test_the_most_mistakes_that_a_body_can_hold_get_one_short_answer(client):
    for body in {"response": "A", "claims": [1] * (MOST.request_values - 5)}, {"x" * 30_000_000: 1}:
        reply = client.post("/api/v1/verifications", json=body)
        assert (reply.status_code, len(reply.content) < 1_000) == (422, True)


@pytest.mark.parametrize(
    ("path", "kind", "limit"),
    [
        ("/api/v1/verifications", "application/json", "request_bytes"),
        ("/api/v1/sources", "multipart/form-data; boundary=b", "file_bytes"),
        ("/verify/CODE", "multipart/form-data; boundary=b", "response_characters"),
    ],
)
def test_a_huge_body_is_refused_before_it_is_sent(capped, client, path, kind, limit):
    connection = http.client.HTTPConnection("127.0.0.1", capped.port, timeout=120)
    connection.request("POST", path, headers={**client.headers, "Content-Type": kind, "Content-Length": str(10**11)})
    reply = connection.getresponse()
    assert refusal(reply.status, json.load(reply)) == (413, limit)
    connection.close()


def test_a_file_with_too_many_pages_is_refused(client):
    file = ("long.pdf", pdf_of(MOST.file_pages + 1))
    reply = client.post("/api/v1/sources", data={"id": "long", "tier": "Tier 1"}, files={"file": file})
    assert (reply.status_code, reply.json()["code"]) == (422, "document_too_large")
    assert "5,001 pages, over the limit of 5,000" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("path", "limit", "most"),
    [
        ("/api/v1/hierarchy", "requests_per_minute", RATE),
        ("/verify/CODE", "public_requests_per_minute", MOST.public_requests_per_minute),
    ],
)
def test_too_many_requests_are_refused(client, path, limit, most):
    replies = (client.get(path) for _ in range(10 * most))  # A new minute may begin meanwhile.
    reply = next(reply for reply in replies if reply.status_code == 429)
    assert refusal(reply.status_code, reply.json()) == (429, limit)
