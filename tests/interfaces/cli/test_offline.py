import json
import subprocess
import sys

import pytest

from tests.tenants import CHARGE, SWITCH, visit


@pytest.fixture
def saved(tmp_path):
    def save(name, value):
        (tmp_path / name).write_bytes(value if isinstance(value, bytes) else json.dumps(value, indent=1).encode())
        return tmp_path / name

    return save


@pytest.fixture
def bundle(tenant):
    return tenant.export(tenant.verify(f"{CHARGE} {SWITCH.replace('29', '31')}"))


@pytest.fixture
def trust(tenant, saved):
    return "--trust", saved("jwks.json", tenant.jwks())


def test_the_checker_runs_with_no_django_and_no_network_library(bundle, saved, trust):
    blocked = "import sys; sys.modules.update(django=None, httpx=None, pymerkle=None); import interfaces.__main__"
    done = subprocess.run(
        [sys.executable, "-c", blocked, "check-bundle", saved("bundle.json", bundle), *trust],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert all(words in done.stdout for words in ("standing at export", f"verified        {CHARGE}", "contradicted"))


def test_an_export_with_no_anchor_is_checked_without_the_code_for_anchors_and_envelopes(bundle, saved, trust):
    slow = [
        "cryptography.x509",
        "truthlock.proofs.anchors.rekor",
        "truthlock.proofs.dids",
        "truthlock.proofs.envelopes",
    ]
    blocked = f"import sys; sys.modules.update(dict.fromkeys({slow})); import interfaces.__main__"
    command = [sys.executable, "-c", blocked, "check-bundle", saved("bundle.json", bundle), *trust]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_help_is_printed_without_loading_click(truthlock):
    blocked = "import sys; sys.modules.update(click=None); import interfaces.__main__"
    done = subprocess.run([sys.executable, "-c", blocked, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "  check-bundle " in done.stdout
    _, printed_by_click, _ = truthlock("--help", "demo")
    assert printed_by_click.strip() == done.stdout.strip()


def test_each_kind_of_failure_has_its_exit_code(truthlock, bundle, saved, trust):
    manifest = bundle["manifest"]
    forgeries = {
        2: bundle | {"manifest": manifest | {"signature": ""}},
        3: bundle | {"manifest": manifest | {"signature": bundle["attestations"][0]["signature"]}},
        4: bundle | {"texts": []},
        5: "not a bundle",
        7: bundle | {"manifest": manifest | {"statement": manifest["statement"] | {"key_id": "other"}}},
    }
    assert [truthlock("check-bundle", saved("b", forgery), *trust)[0] for forgery in forgeries.values()] == list(
        forgeries
    )
    assert truthlock("check-bundle", saved("b", bundle))[0] == 64


def test_a_log_is_checked_from_its_server(truthlock, tenant, bundle, saved, trust, server, tmp_path):
    server.answer = lambda request: (200, visit(request.path).content)
    tenant.verify(CHARGE)
    url = ("--url", f"{server.url}/orgs/{tenant.slug}")
    kept = tmp_path / "checkpoint"
    assert "from 1 entries to 2" in truthlock("check-log", saved("b", bundle), *trust, *url, "--save", kept)[1]
    tenant.verify(CHARGE)
    assert "from 2 entries to 3" in truthlock("check-log", kept, *trust, *url)[1]
    server.answer = lambda request: (200, bundle["checkpoint"].encode())
    code, _, errors = truthlock("check-log", kept, *trust, *url)
    assert (code, "shrunk" in errors) == (4, True)


def test_a_log_is_checked_offline(truthlock, tenant, outsider, bundle, saved, trust):
    earlier = saved("earlier", bundle["checkpoint"].replace("\n", "\r\n").encode("utf-8-sig"))
    later = ("--later", saved("later", tenant.export(tenant.verify(CHARGE))))
    proof = visit(f"/orgs/{tenant.slug}/log/consistency?from=1&to=2").json()
    assert truthlock("check-log", earlier, *trust, *later, "--proof", saved("proof", proof))[0] == 0
    assert truthlock("check-log", earlier, *trust, *later, "--proof", saved("proof", {"path": ["00" * 32]}))[0] == 4
    assert truthlock("check-log", earlier, "--trust", saved("theirs", outsider.jwks()), *later)[0] == 6
    assert truthlock("check-audit", "--org", tenant.slug, "--checkpoint", earlier)[0] == 0
