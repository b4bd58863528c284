import pytest
from django.db import DatabaseError

from orgs.audit import audit_head, check_audit_log
from orgs.models import AuditEntry
from tests.tenants import CHARGE
from truthlock.proofs.errors import MismatchError


def test_changes_are_audited_by_id_in_one_chain(tenant):
    tenant.invalidate(tenant.verify(CHARGE), "A private reason.")
    log = tenant.get("audit-log", role="auditor")["results"]
    assert {"organization.created", "config.published", "record.invalidated"} <= {entry["action"] for entry in log}
    assert "private" not in str(log)
    with tenant.scope():
        assert check_audit_log(audit_head()) == len(log)
        with pytest.raises(DatabaseError):
            AuditEntry.objects.update(actor="nobody")


def test_an_entry_that_was_slipped_in_breaks_the_chain(tenant):
    with tenant.scope():
        entry = AuditEntry.objects.latest("number")
        entry.pk = None
        entry.number += 1
        entry.save()
        with pytest.raises(MismatchError, match=f"entry {entry.number} "):
            check_audit_log()


def test_a_log_that_was_written_again_does_not_match_an_earlier_checkpoint(tenant):
    with tenant.scope(), pytest.raises(MismatchError, match="checkpoint"):
        check_audit_log((1, "f" * 64))
