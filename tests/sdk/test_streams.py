import asyncio

import pytest
from truthlock_client import AsyncTruthLock, TruthLock

from tests.reliance.gateways.test_guarding import GAP, WRONG
from tests.sdk.live import working
from tests.tenants import CHARGE, SWITCH, source


def read(site, key, chunks, **options):
    with TruthLock(site, key, retries=0) as client:
        stream = client.stream(chunks, **options)
        return list(stream), stream


def read_async(site, key, chunks, **options):
    async def written():
        for chunk in chunks:
            yield chunk

    async def run():
        async with AsyncTruthLock(site, key, retries=0) as client:
            stream = client.stream(written(), **options)
            return [text async for text in stream], stream

    return asyncio.run(run())


@pytest.fixture(params=[read, read_async])
def stream(request, site, tenant):
    with working(tenant, ("verify", "refresh", "repair")):
        yield lambda chunks, key=None, **options: request.param(site, key or tenant.key(), chunks, **options)


def test_sentences_come_one_by_one_and_end_as_one_record(stream, tenant):
    pieces, ended = stream(f"{CHARGE} {SWITCH} {CHARGE}")
    assert pieces == [CHARGE, f" {SWITCH}", f" {CHARGE}"]
    assert [record["id"] for record in tenant.get("verifications")["results"]] == [ended.result.verification]
    assert (ended.result.allowed, ended.is_retracted) == (True, False)


def test_a_sentence_that_fails_holds_the_rest_for_the_whole_answers_record(stream):
    assert stream(f"{CHARGE} {WRONG} {SWITCH}")[0] == [CHARGE, f" {GAP} {SWITCH}"]
    assert stream(f"{CHARGE} {WRONG}", repair=True)[0] == [CHARGE, f" {SWITCH}"]


def test_nothing_is_released_that_could_not_be_checked(stream):
    pieces, ended = stream(f"{CHARGE} {SWITCH}", key="wrong")
    assert (pieces, ended.result.decision, bool(ended.result.error)) == ([], "deny", True)


def test_a_stream_says_when_its_record_takes_a_sentence_back(site, tenant):
    def written():
        yield from (CHARGE, " The")
        tenant.apply([source(text=SWITCH)])
        yield SWITCH.removeprefix("The")

    with working(tenant):
        pieces, ended = read(site, tenant.key(), written())
    assert (pieces, ended.is_retracted, ended.result.text) == ([CHARGE], True, f"{GAP} {SWITCH}")


def test_in_shadow_each_chunk_passes_at_once(stream):
    pieces, ended = stream(WRONG, shadow=True)
    assert (pieces, ended.result.text) == (list(WRONG), WRONG)
