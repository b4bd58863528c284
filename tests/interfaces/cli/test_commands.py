import json
import socket

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from hierarchies.spec import HIERARCHY
from interfaces.cli.serving import demo_key, load_sample
from orgs.models import ApiKey
from tests.tenants import CHARGE, SWITCH, source
from truthlock.proofs.keys import PublicKey


def test_from_a_file_to_a_key_and_a_graded_answer(truthlock, newcomer, tmp_path):
    org = tmp_path / "org.json"
    answer = tmp_path / "answer.md"
    org.write_text(json.dumps(newcomer.file([source()])))
    answer.write_text(f"{CHARGE}\r\n{SWITCH.replace('29', '31')}", encoding="utf-16")
    assert "members add" not in truthlock("apply", org, "--dry-run")[2]
    _, changes, advice = truthlock("apply", org)
    assert "+ source manual" in changes
    assert f"truthlock members add EMAIL --org {newcomer.slug} " in advice
    assert truthlock("apply", org) == (0, "No changes.\n", "")
    code, key, errors = truthlock("keys", "create", "--org", newcomer.slug, "--role", "auditor")
    assert (code, len(key.split()), errors) == (0, 1, "")
    record = json.loads(truthlock("verify", "--org", newcomer.slug, "--json", answer)[1])
    assert newcomer.get(f"verifications/{record['id']}", key=key.strip())["grade"] == "contradicted"
    table = truthlock("verify", "--org", newcomer.slug, answer)[1]
    assert all(words in table for words in ("Verified", "Answer: Contradicted", "/verify/"))


def test_applying_other_rules_offers_a_regrade_once(truthlock, tenant, tmp_path):
    tenant.verify(CHARGE)
    org = tmp_path / "org.json"
    offer = f"truthlock regrade --org {tenant.slug}"
    org.write_text(json.dumps(tenant.file([source(revision="2")])))
    assert offer not in truthlock("apply", org)[2]
    org.write_text(json.dumps(tenant.file([source()], hierarchy={"thresholds": "balanced"})))
    assert [offer in truthlock("apply", org, *options)[2] for options in (["--dry-run"], [], [])] == [
        False,
        True,
        False,
    ]


def test_an_answer_cannot_redraw_the_terminal(truthlock, tenant, tmp_path):
    (tmp_path / "answer").write_text("It has 4 [bold]feet\x1b[1A\x1b[2K and no more than that at all.")
    code, table, _ = truthlock("verify", "--org", tenant.slug, tmp_path / "answer")
    assert (code, "\x1b" in table, "[bold]" in table) == (0, False, True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("apply lost.yaml", 1, "lost.yaml: No such file"),
        ("keys create --org nobody --role admin", 1, "no organization 'nobody'. Make it with `truthlock apply`"),
        ("keys create --org ORG --role king", 64, "'king' is not one of"),
        ("keys revoke --org ORG 7", 1, "no such API key"),
        ("verify --org ORG lost.md", 1, "lost.md: No such file"),
        ("signing-keys revoke --org ORG --kid abc", 1, "no signing key abc"),
        ("verify --org ORG /dev/zero", 1, "TRUTHLOCK_MAX_REQUEST_BYTES"),
        ("signing-keys show --org ORG --kid abc", 1, "no signing key abc"),
        ("check-receipt lost.json --trust lost.json --sha256 " + "a" * 64, 5, "lost.json: No such file"),
        ("check-credential lost.json --trust lost.json", 5, "lost.json: No such file"),
        ("check-log lost.json --trust /dev/null", 5, "/dev/null: The file is not usable JSON"),
        ("frobnicate", 64, "No such command"),
    ],
)
def test_a_mistake_gets_one_clear_message(truthlock, tenant, arguments, code, message):
    result = truthlock(*arguments.replace("ORG", tenant.slug).split())
    assert (result[:2], message in result[2]) == ((code, ""), True)


@pytest.mark.parametrize("sentences", [1, 200])
def test_an_answer_in_place_of_its_file_is_told_how_to_send_it(truthlock, tenant, sentences):
    code, _, errors = truthlock("verify", "--org", tenant.slug, CHARGE * sentences)
    assert (code, "pipe it in and give -" in errors) == (1, True)


def test_a_second_demo_keeps_the_sources_that_the_user_gave_the_first(newcomer):
    def sources_at_start():
        load_sample()
        with newcomer.scope():
            return list(HIERARCHY.current().spec.sources)

    newcomer.slug = "demo"
    assert "bulletin-14" in sources_at_start()
    newcomer.apply([source()])
    assert sources_at_start() == ["manual"]


def test_each_demo_shows_the_same_key_until_it_is_revoked(truthlock, tenant, outsider, settings):
    with outsider.scope():
        theirs = demo_key()
    with tenant.scope():
        first = demo_key()
        again = demo_key()
        row = ApiKey.objects.get()
        assert first == again != theirs
        assert tenant.call("GET", "audit-log", key=first).status_code == 200
        truthlock("keys", "revoke", row.id, "--org", tenant.slug)
        second = demo_key()
        assert (demo_key(), ApiKey.objects.filter(revoked_at=None).count()) == (second, 1)
    assert [tenant.call("GET", "audit-log", key=key).status_code for key in (first, second)] == [401, 200]
    assert (settings.HOME / "demo-key").stat().st_mode & 0o777 == 0o600


def test_a_port_that_is_taken_is_named(truthlock, database):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, errors = truthlock("serve", "--port", taken.getsockname()[1])
    assert (code, "Address already in use" in errors) == (1, True)


def test_keys_are_rotated_retired_and_listed(truthlock, tenant, tmp_path):
    kid = truthlock("signing-keys", "rotate", "--org", tenant.slug)[1].strip()
    assert [key["status"] for key in tenant.jwks()["keys"]] == ["active", "retired"]
    assert "Nothing will be signed" in truthlock("signing-keys", "retire", "--org", tenant.slug)[2]
    assert f"{kid}  retired" in truthlock("signing-keys", "list", "--org", tenant.slug)[1]
    (tmp_path / "answer").write_text(CHARGE)
    assert "no active signing key" in truthlock("verify", "--org", tenant.slug, tmp_path / "answer")[2]


def test_a_public_key_is_shown_as_pem_until_it_is_revoked(truthlock, tenant):
    kid = tenant.jwks()["keys"][0]["kid"]
    shown = truthlock("signing-keys", "show", "--org", tenant.slug)[1]
    assert PublicKey(load_pem_public_key(shown.encode())).kid == kid
    truthlock("signing-keys", "revoke", "--org", tenant.slug, "--kid", kid)
    assert truthlock("signing-keys", "show", "--org", tenant.slug, "--kid", kid)[:2] == (1, "")


def test_a_new_embedding_model_refuses_claims_until_sources_are_indexed_again(truthlock, tenant, monkeypatch):
    monkeypatch.setattr("tests.doubles.HashingEmbedder.model", "another")
    record = tenant.verify(CHARGE)
    assert record["grade"] == "refused"
    assert truthlock("reindex", "--org", tenant.slug)[0] == 0
    tenant.work(early=True)
    assert tenant.refreshed(record)["grade"] == "verified"
