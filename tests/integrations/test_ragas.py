import json
from uuid import uuid4

import pytest

from tests.attestations.receipts.forgeries import TEXT, forgeries_of
from tests.doubles import Server
from tests.proofs.anchors.services import Rekor, pem
from tests.reliance.gateways.test_guarding import WRONG
from tests.tenants import CHARGE, UNKNOWN, source
from truthlock.proofs.receipts import content_sha256

pytestmark = pytest.mark.service


def test_both_metrics_run_in_ragas_evaluate(run_program, tenant):
    loosened = {"request_documents": {"max_grade": "supported"}, "rules": {"on_undated_source": "supported"}}
    rekor = Rekor()
    with Server(rekor) as log:
        anchors = {"rekor": {"url": log.url, "log_key": pem(rekor.public)}}
        tenant.apply([source()], hierarchy=loosened, anchors=anchors)
        receipt = tenant.post("receipts", {"content_sha256": content_sha256(TEXT)})
        tenant.work("anchor")
    anchored = tenant.get(f"receipts/{receipt['statement']['id']}?anchors=true")
    pending = tenant.post("receipts", {"content_sha256": content_sha256(TEXT)})
    timestamped = [
        {"response": TEXT, "retrieved_context_ids": [json.dumps(given)]}
        for given in (anchored, receipt, pending, pending | {"anchors": anchored["anchors"]})
    ]
    cases = [
        (TEXT, json.dumps(receipt), "covers this response"),
        (TEXT, receipt["statement"]["id"], "covers this response"),
        *((text, forged and json.dumps(forged), reason) for text, forged, reason in forgeries_of(receipt).values()),
        (TEXT, str(uuid4()), "no such receipt"),
        (TEXT, 7, "not a receipt"),
        (None, json.dumps(receipt), "no response"),
    ]
    receipted = [{"response": text, "retrieved_context_ids": given and [given]} for text, given, _ in cases]
    answers = [
        {"response": f"Sure! {CHARGE}", "user_input": "How much refrigerant?"},
        {"response": f"{CHARGE} {WRONG}"},
        {"response": UNKNOWN, "retrieved_contexts": [UNKNOWN]},
        {"response": "Hello!"},
        {"response": ""},
    ]

    results = run_program(
        "ragas",
        jwks=tenant.jwks(),
        receipted=receipted,
        answers=answers,
        timestamped=timestamped,
        log_key=pem(rekor.public),
    )

    assert {name: [value for value, _ in scores] for name, scores in results.items()} == {
        "provenance": [1, 1] + [0] * 10,
        "provenance_down": [1] + [0] * 11,
        "grade": [1, 0.5, 0, 0, 0],
        "with_contexts": [1, 0.5, 1, 0, 0],
        "verified": [1, 0.5, 0, 0, 0],
        "grade_down": [0] * 5,
        "issuing": [1] * 5,
        "issuing_down": [0] * 5,
        "timestamp": [1, 0, 0, 0],
        "timestamp_fetched": [1, 1, 0, 0],
        "timestamp_untrusted": [0] * 4,
        "slow": [0],
    }
    for (_, _, expected), (_, reason) in zip(cases, results["provenance"], strict=True):
        assert expected in reason
    assert "1 contradicted, 1 verified" in results["grade"][1][1]
    assert "TimeoutError" in results["slow"][0][1]
    assert "no usable reply" in results["provenance_down"][1][1]
