import subprocess
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from grading.models import StoredSnapshot
from orgs.infra import storage
from orgs.jobs.queue import enqueue
from orgs.organizations import find_org
from tests.tenants import CHARGE, problem, source, visit

ERASED_WORDS = ("Zyxworth", "Quibbleton", "Marrowfax", "Vexingham", "Plomdale", "Thrumbold", "Ogglesby")


def traces(tenant, home):
    """Return the words that are in any table or stored file, or anywhere in the home folder, free pages included."""
    # Closing the database's file here would drop this process's locks on it, and the next command would delete its log.
    stored = [subprocess.check_output(["find", home, "-type", "f", "-exec", "cat", "{}", "+"])]
    store = storage.installed()
    stored += [store.get(key) for key in store.keys(f"orgs/{find_org(tenant.slug).id}/")]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            cells = [cell for row in cursor.fetchall() for cell in row]
            stored += [bytes(cell) if isinstance(cell, bytes | memoryview) else str(cell).encode() for cell in cells]
    return {word for word in ERASED_WORDS if any(word[1:-1].encode() in data for data in stored)}


def erase(tenant, record):
    return tenant.call("POST", f"verifications/{record['id']}/erase")


def test_erased_words_are_nowhere_and_the_old_proofs_hold(newcomer, settings):
    newcomer.apply([source()], hierarchy={"request_documents": {}})
    request = {
        "response": f"{CHARGE} Mrs Zyxworth owns 3 chillers.",
        "question": "Who lives at Quibbleton?",
        "history": [{"role": "user", "content": "I am at Ogglesby."}],
        "documents": [
            {"title": "Marrowfax", "text": "Mrs Zyxworth owns 3 chillers. See Vexingham.", "revision": "Plomdale"}
        ],
    }
    record = newcomer.refreshed(newcomer.post("verifications", request, headers={"Idempotency-Key": "1"}))
    newcomer.decision("display", record)
    (item,) = newcomer.open_reviews()
    newcomer.post(f"reviews/{item['id']}/take", headers={"Idempotency-Key": "2"})
    newcomer.rule(item, "supported", "I rang Thrumbold.")
    before = newcomer.export(record)
    assert traces(newcomer, settings.HOME) == set(ERASED_WORDS)

    erased = erase(newcomer, record).json()
    newcomer.work()

    assert traces(newcomer, settings.HOME) == set()
    assert (erased["invalidated"], erased["response"], erased["claims"][1]["text"]) == (True, None, None)
    assert (erased["question"], erased["history"]) == (None, [])
    assert request["response"] in newcomer.check(before).texts.values()
    after = newcomer.export(record)
    assert (newcomer.check(after).manifest.withheld, after["texts"]) == ("everything", [])
    assert [link["leaves"] for link in after["attestations"][:2]] == [link["leaves"] for link in before["attestations"]]
    assert visit(f"/verify/{record['attestation']['verify_code']}", "text/html").status_code == 200


def test_a_snapshot_stays_while_another_record_cites_it(tenant):
    first = tenant.verify(CHARGE)
    second = tenant.verify(CHARGE)
    assert [erase(tenant, first).status_code for _ in range(2)] == [200, 200]
    assert tenant.check(tenant.export(second)).manifest.withheld == "nothing"
    with tenant.scope():
        counted_by_backups = set(StoredSnapshot.objects.values_list("sha256", flat=True))
    assert second["claims"][0]["evidence"][0]["sha256"] in counted_by_backups


def test_a_running_verification_is_not_erased(tenant):
    assert problem(erase(tenant, tenant.post("verifications", {"response": CHARGE}))) == (409, "unfinished")


@pytest.mark.parametrize(("age", "erased"), [(29, [False, False]), (31, [True, False])])
def test_retention_erases_old_records_but_for_those_on_hold(newcomer, age, erased):
    newcomer.apply([source()], records={"retention_days": 30})
    plain = newcomer.verify(CHARGE)
    held = newcomer.verify(CHARGE)
    newcomer.call("PUT", f"verifications/{held['id']}/legal-hold")
    with time_machine.travel(timezone.now() + timedelta(days=age)), newcomer.scope():
        enqueue("apply_retention")
        newcomer.work()
    assert [bool(newcomer.standing(record)["erased_at"]) for record in (plain, held)] == erased
    assert problem(erase(newcomer, held)) == (409, "legal_hold")
    newcomer.call("DELETE", f"verifications/{held['id']}/legal-hold")
    assert erase(newcomer, held).status_code == 200
