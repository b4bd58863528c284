import pytest

from tests.reliance.gateways.test_guarding import GAP, WRONG
from tests.tenants import CHARGE

pytestmark = pytest.mark.service


def test_a_chain_gives_only_guarded_text_however_it_is_run(run_program, tenant):
    results = run_program("langchain", answer=f"{CHARGE} {WRONG}")
    texts = {}
    for name, outputs in results.items():
        texts[name] = [output["text"] for output in outputs]
    ways = ("invoke", "ainvoke", "batch", "stream", "astream", "blocks")
    ways += ("with_question", "with_history", "history_not_asked_for")
    assert texts == {name: [f"{CHARGE} {GAP}"] for name in ways} | {"down": [""]}
    records = {way: tenant.standing({"id": results[way][0]["verification"]}) for way in ways}
    assert records["with_question"]["question"] == "Tell me of the R5."
    assert records["with_history"]["history"] == [
        {"role": "user", "content": "Which chillers are there?"},
        {"role": "assistant", "content": "Only the R5."},
    ]
    assert not records["history_not_asked_for"]["history"]
