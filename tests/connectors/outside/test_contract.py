"""What every connector must do, whatever its store."""

from contextlib import ExitStack

import pytest
from django.core.cache import cache

from connectors.base import ConnectorUnavailableError
from connectors.outside import breaker
from connectors.outside.registry import kinds
from tests.connectors.outside import rigs
from tests.connectors.outside.kit import AWKWARD, connector, examples, refusal, search
from tests.shared import needs_shared

pytestmark = pytest.mark.slow

RIGS = [
    pytest.param(("file", "sqlite"), id="sqlite"),
    *(pytest.param(("stand-in", kind), id=kind) for kind in rigs.STAND_INS),
    *(pytest.param(("recorded", kind), id=f"{kind}-recorded", marks=needs_shared) for kind in rigs.RECORDED),
    *(pytest.param(("real", kind), id=f"{kind}-real", marks=pytest.mark.service) for kind in rigs.REAL),
]
MALFORMED = (b"<html><body>Please sign in.</body></html>", b'{"error": {"code": 500}}', b'{"hits": [{"bo', b"null")


@pytest.fixture(params=RIGS)
def rig(request, org, real, tmp_path):
    how, kind = request.param
    with ExitStack() as stack:
        if how == "real":
            yield rigs.real_server(kind, real(rigs.REAL[kind]), stack)
        elif how == "file":
            yield rigs.sqlite_file(tmp_path, stack)
        else:
            yield (rigs.recorded if how == "recorded" else rigs.stand_in)(kind, stack)


def unhindered(ask, rig, claim=None, **changes):
    """Neither the pace nor the breaker of an earlier search holds this one up."""
    cache.clear()
    return ask(rig.config, claim or rig.claim, **{"timeout": 60} | changes)


def test_every_kind_has_an_example_and_a_rig():
    ours = {name for name, kind in kinds().items() if name in examples()}
    assert ours == set(examples()) == {case.values[0][1] for case in RIGS}


def test_hit(rig):
    hit = next(hit for hit in unhindered(search, rig) if rig.text in hit.passage.text)
    assert rig.title in hit.title
    assert hit.stamp.effective == rig.effective
    assert hit.stamp.revision
    assert hit.document


def test_empty(rig):
    rig.empty()
    assert unhindered(search, rig) == []
    assert breaker.state(rig.config["id"]).failures == 0


def test_slow(rig):
    rig.fail("slow")
    assert "did not answer within" in unhindered(refusal, rig, timeout=0.1)


def test_malformed(rig):
    for number, reply in enumerate(MALFORMED):
        rig.fail(reply)
        assert unhindered(refusal, rig, id=f"kb{number}")


def test_down_and_recovery(rig):
    rig.fail("down")
    reasons = [unhindered(refusal, rig) for _ in range(breaker.FAILURES_TO_OPEN - 1)]
    cache.clear()
    with pytest.raises(ConnectorUnavailableError):
        connector(rig.config).health()
    rig.fail(None)
    assert breaker.state(rig.config["id"]).position == "open"
    assert unhindered(refusal, rig) == reasons[0]

    connector(rig.config, timeout=60).health()
    assert breaker.state(rig.config["id"]) == breaker.BreakerState()
    assert any(rig.text in hit.passage.text for hit in unhindered(search, rig))


@pytest.mark.parametrize("rig", [case for case in RIGS if case.values[0][0] in ("file", "real")], indirect=True)
def test_a_claim_is_never_syntax_to_a_real_store(rig):
    for claim in AWKWARD:
        assert [hit.passage.text for hit in unhindered(search, rig, claim)] == [rig.text]
    assert len(unhindered(search, rig, "?!")) <= 1
