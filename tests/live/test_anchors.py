"""Each anchors the log of a throw-away organization, which holds one invented sentence."""

import json
from unittest import mock

import pytest

from attestations.anchors import calendars
from attestations.anchors.jobs import dependency
from interfaces.cli.main import run
from orgs import availability
from tests.attestations.anchors.conftest import configure, states
from tests.tenants import CHARGE


def anchored(tenant, name, spec):
    configure(tenant, **{name: spec})
    record = tenant.verify(CHARGE)
    tenant.work("anchor")
    with tenant.scope():
        outage = availability.outage(dependency(name))
    assert outage is None, outage.message
    return record


def check_offline(tenant, record, roots, folder):
    """Return the exit code of check-bundle, which must find a confirmed anchor."""

    def saved(name, text):
        (folder / name).write_text(text)
        return str(folder / name)

    command = ["check-bundle", saved("bundle.json", json.dumps(tenant.export(record))), "--require-anchor"]
    command += ["--trust", saved("jwks.json", json.dumps(tenant.jwks()))]
    for number, root in enumerate(filter(None, roots)):
        command += ["--anchor-trust", saved(f"root-{number}.pem", root)]
    return run(command)


def test_a_timestamp_authoritys_token_checks_offline(services, newcomer, tmp_path):
    authority = services.authority()
    record = anchored(newcomer, "rfc3161_primary", authority)
    assert states(record) == {"rfc3161_primary": "confirmed"}
    assert check_offline(newcomer, record, [authority["roots"]], tmp_path) == 0


@pytest.mark.publishes
@pytest.mark.parametrize("version", [1, 2])
def test_a_rekor_entry_checks_offline(services, newcomer, tmp_path, version):
    log = services.rekor(version)
    record = anchored(newcomer, "rekor", log)
    assert states(record) == {"rekor": "confirmed"}
    roots = [log.get("log_key"), log.get("timestamps", {}).get("roots")]
    assert check_offline(newcomer, record, roots, tmp_path) == 0


@pytest.mark.publishes
def test_each_opentimestamps_calendar_promises_and_can_be_asked_again(services, newcomer, caplog):
    """A block takes hours, so this ends while the proof is pending."""
    with mock.patch.object(calendars, "send", wraps=calendars.send) as send:
        record = anchored(newcomer, "opentimestamps", services.opentimestamps())
        newcomer.work("complete_anchor")
    assert [entry.getMessage() for entry in caplog.records if entry.name == calendars.logger.name] == []
    assert states(record) == {"opentimestamps": "pending"}
    asked = [call.args[0] for call in send.call_args_list]
    assert any("/timestamp/" in url for url in asked), "No promise names an address that may be visited."
