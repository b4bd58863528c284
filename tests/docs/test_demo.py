"""The samples that a reader tries beside the running demo. They are in one module, so that one demo serves them."""

import json
import re
import runpy
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing
from uuid import UUID

import pytest
from huggingface_hub.constants import HF_HOME

from interfaces.evaluation.examples import read_examples
from tests.attestations.anchors.conftest import configure
from tests.claims.llm.providers import Model
from tests.docs.kit import CHARGE, find, shown, swapped
from tests.integrations.environments import offline, run_in
from tests.integrations.samples import DOCUMENTED_SITE, ROOT, samples
from tests.interfaces.evaluation.test_auditing import ROWS, SOUND
from tests.places.kit import apply_starter
from tests.places.town import WET, Town
from tests.sdk.building import unpacked_wheel
from tests.stack.production import REAL
from tests.tenants import Tenant, source
from truthlock.proofs.canonical import sha256

pytestmark = pytest.mark.slow

GIVEN = {"question": "Tell me of the CH-200.", "answer": f"{CHARGE} The CH-200 weighs 310 kg."}
"""A Python sample stands alone, but for these names."""


def test_the_demo_grades_its_answer_and_the_call_that_it_prints_works(demo, shell):
    """The stand-in reads no pronoun, so it misses the contradiction. test_first_steps.py has the real model find it."""
    assert all(words in demo.printed for words in ("Verified", "Supported", "Answer: Unconfirmed"))
    call = re.search(r"export TRUTHLOCK_KEY=.*?\n\n", demo.printed, re.DOTALL)[0]
    assert json.loads(shell.run(call))["grade"] == "verified"


@shown("docs/reference/api.md", "reliance-checks")
def test_the_first_call_is_verified_and_allowed(sample, shell):
    del shell.environ["TRUTHLOCK_KEY"]
    assert json.loads(shell.run(sample.code))["decision"] == "allow"
    assert json.loads(shell.read("verification.json"))["grade"] == "verified"


@shown("docs/reference/records.md", "check-log")
def test_an_export_and_the_log_are_checked(sample, shell, record):
    printed = shell.run(sample.code)
    assert f"Valid: verification {record['id']}" in printed
    assert "Valid: the log has only been appended to" in printed
    assert shell.read("checkpoint").startswith("truthlock.log.v1/")


@shown("docs/reference/envelopes.md", "verify_claim")
def test_an_envelope_is_asked_for_and_checked(sample, shell):
    assert f"Claim: {CHARGE}\nVerdict: VERIFIED" in shell.run(sample.code)


@shown("docs/reference/envelopes.md", "check-credential")
def test_a_credential_is_fetched_and_checked(sample, shell, record):
    assert re.match(r"Valid: a credential signed by did:web:\S+:orgs:demo\.\nGrade: verified", shell.run(sample.code))


@shown("docs/reference/receipts.md", "--content answer.txt")
def test_a_receipt_is_checked(sample, demo, shell, jwks):
    shell.save("answer.txt", CHARGE)
    receipt = demo.api.post("/api/v1/receipts", json={"content_sha256": sha256(CHARGE.encode())}).json()
    shell.save("receipt.json", receipt)
    assert receipt["statement"]["issued_at"] in shell.run(sample.code)


@shown("docs/reference/receipts.md", "--require-anchor")
def test_a_receipts_timestamp_is_checked(sample, shell, tenant, server, authority):
    server.answer = authority
    configure(tenant, rfc3161_primary={"url": server.url, "roots": authority.roots})
    shell.environ["HASH"] = sha256(CHARGE.encode())
    receipt = tenant.post("receipts", {"content_sha256": shell.environ["HASH"]})
    tenant.work("anchor")
    shell.save("receipt.json", tenant.get(f"receipts/{receipt['statement']['id']}?anchors=true"))
    shell.save("jwks.json", tenant.jwks())
    shell.save("tsa-root.pem", authority.roots)
    assert "By an outside clock" in shell.run(sample.code)


@pytest.mark.service
@pytest.mark.model
@shown("docs/reference/scholarly.md", "truthlock science")
def test_a_claim_about_science_is_graded_offline_with_no_set_up(sample, new_shell):
    subprocess.run([*REAL, "models", "fetch"], check=True, capture_output=True)
    new_shell.environ |= offline(new_shell.folder, ROOT) | {"HF_HOME": HF_HOME, "HF_HUB_OFFLINE": "1"}
    new_shell.environ["TRUTHLOCK_HOME"] = str(new_shell.folder / "untouched")
    assert "Verdict: verified" in new_shell.run(sample.code)
    assert not (new_shell.folder / "untouched").exists()
    assert list(new_shell.folder.glob("truthlock-scratch-*")) == []


@shown("docs/reference/checks.md", "$ truthlock check math")
def test_a_check_prints_what_is_shown(sample, shell):
    command, printed = sample.code.removeprefix("$ ").split("\n", 1)
    assert shell.run(command, exits=2) == printed


@pytest.mark.service
@shown("docs/reference/federation.md", "federation trust")
def test_a_peer_is_trusted(sample, demo, shell, server):
    host = server.url.removeprefix("http://").replace(":", "%3A")
    assert shell.run(swapped(sample.code, {"north.example": host})) == "Added.\n"
    [issuer] = demo.api.get("/api/v1/federation/issuers").json()["results"]
    assert (issuer["did"], issuer["trust_tier"]) == (f"did:web:{host}:orgs:north", "TIER_2")


@pytest.mark.service
@shown("docs/reference/sdk.md", "pip install ./sdk")
def test_the_client_is_installed_and_set_up(sample, shell):
    (shell.folder / "sdk").symlink_to(ROOT / "sdk")
    del shell.environ["TRUTHLOCK_KEY"]
    # With no index, pip builds with what is here, and installs beside it. It reads this one's 0 as "no isolation".
    shell.environ |= {"PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_DEPS": "1", "PIP_TARGET": "installed"}
    use = f"import truthlock_client as it; print(it.__file__, it.TruthLock().verify('{CHARGE}').grade)"
    printed = shell.run(f'{sample.code}PYTHONPATH=installed:$PYTHONPATH python -c "{use}"')
    assert printed.endswith("installed/truthlock_client/__init__.py verified\n")


@pytest.mark.service
@shown("docs/reference/operations.md", "truthlock backup")
def test_a_backup_is_made_and_restored(sample, shell, record):
    assert "\nRestored.\n" in shell.run(sample.code)
    with closing(sqlite3.connect(next((shell.folder / "restored").glob("*.sqlite3")))) as restored:
        assert (UUID(record["id"]).hex,) in restored.execute("SELECT id FROM claims_verification")


@pytest.mark.service
@shown("docs/reference/places.md", "starters/property")
def test_a_claim_about_a_place_is_graded(sample, shell, server):
    server.answer = Town()
    starter = shell.folder / "truthlock/starters/property/org.yaml"
    starter.parent.mkdir(parents=True)
    writer = Tenant()
    writer.slug = "property"
    writer.apply_path = lambda path, environ: shutil.copy(path, starter)
    apply_starter(writer, server.url)
    printed = shell.run(swapped(sample.code, {"72 Easton St, Nantucket, MA": WET}))
    assert "already satisfied: shapely" in printed
    assert "Answer: Verified" in printed


@pytest.fixture
def labelled(shell):
    [sample] = find("docs/reference/evaluation.md", "id,claim,label")
    shell.save("claims.csv", sample.code)


@shown("docs/reference/evaluation.md", "id,claim,label")
def test_the_labelled_file_is_read(sample, tmp_path):
    (tmp_path / "claims.csv").write_text(sample.code, encoding="utf-8")
    assert [example.label for example in read_examples(tmp_path / "claims.csv")] == ["supported", "contradicted"]


@shown("docs/reference/evaluation.md", '"errors"')
def test_the_correct_answer_is_shown_and_the_wrong_one_stopped(sample, shell):
    shell.save("answers.jsonl", sample.code)
    [run] = json.loads(shell.run("truthlock eval answers.jsonl --org demo --json"))["runs"]
    assert [(answer["is_correct"], answer["is_shown"]) for answer in run["answers"]] == [(True, True), (False, False)]


@pytest.mark.service
@shown("docs/reference/evaluation.md", "--against live")
def test_configurations_are_measured_and_compared(sample, shell, labelled):
    shell.save("new.yaml", Tenant().file([source(text="The CH-200 is blue.")]) | {"org": {"slug": "demo"}})
    printed = shell.run(sample.code)
    rows = [re.findall(r"([\d.]+)% ", row) for row in printed.splitlines() if row.startswith("Balanced accuracy")]
    assert rows == [["100.0"], ["100.0", "50.0"], ["50.0"]]
    assert "verified -> unconfirmed" in printed
    assert CHARGE in shell.read("report.html")


@pytest.mark.service
@shown("docs/reference/evaluation.md", "--closed-book")
def test_answers_and_a_model_are_audited(sample, shell, server):
    reply = SOUND | {"explanation": "", "answer": "abstain", "longitude": "", "latitude": ""}
    preset = Model("openai", server, lambda asked: reply).preset(api_key=None)
    shutil.copytree(ROOT / "truthlock/starters/field-service", shell.folder / "demo")
    shell.save("demo/org.yaml", f"{shell.read('demo/org.yaml')}agents: {json.dumps({'presets': {'own': preset}})}")
    shell.save("questions.jsonl", "\n".join(map(json.dumps, ROWS)))
    shell.save("answers.json", {"a": SOUND})
    printed = shell.run(f"truthlock apply demo/org.yaml\n{sample.code}")
    assert re.findall(r"^(\w+)\.json +([\d.]+)%", printed, re.MULTILINE) == [
        ("answers", "25.0"),
        ("predictions", "0.0"),
    ]
    assert json.loads(shell.read("run-1/manifest.json"))["questions"] == len(server.requests) == len(ROWS)


@pytest.mark.service
@shown("docs/reference/evaluation.md", "challenge score")
@shown("docs/reference/evaluation.md", "challenge build", name="building")
def test_a_challenge_is_built_checked_and_scored(building, sample, shell, labelled, jwks):
    assert "has 2 items" in shell.run(building.code)
    ids = [json.loads(line)["id"] for line in shell.read("round-1/public/questions.jsonl").splitlines()]
    shell.save("answers.csv", "id,answer\n" + "".join(f"{question},supported\n" for question in ids))
    printed = shell.run(sample.code)
    assert "The submission is complete" in printed
    assert re.search(r"^\S+ +50\.0%", printed, re.MULTILINE)


def environment_of(sample):
    """Return the integration whose own environment a sample needs, if any."""
    found = re.search(r"^(?:from|import) (?:truthlock_client\.)?(ragas|langchain|litellm)", sample.code, re.MULTILINE)
    return found and found[1]


@pytest.fixture
def loopback_only(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *args, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            pytest.fail(f"A sample may not reach {host}.")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.mark.parametrize(
    "sample",
    [
        pytest.param(sample, id=str(sample), marks=[pytest.mark.service] if environment_of(sample) else [])
        for sample in samples("python")
    ],
)
def test_a_python_sample_runs(sample, demo, tmp_path, monkeypatch, loopback_only, capsys):
    script = tmp_path / "sample.py"
    given = "".join(f"{name} = {value!r}\n" for name, value in GIVEN.items())
    script.write_text(given + sample.code.replace(DOCUMENTED_SITE, demo.url), encoding="utf-8")
    monkeypatch.setenv("TRUTHLOCK_URL", demo.url)
    monkeypatch.setenv("TRUTHLOCK_KEY", demo.key)
    monkeypatch.chdir(tmp_path)
    if environment := environment_of(sample):
        printed = run_in(environment, script, unpacked_wheel(tmp_path), tmp_path).stdout
    else:
        runpy.run_path(str(script), run_name="__main__")
        printed = capsys.readouterr().out
    if "guard" in sample.code.lower():  # It fails closed instead of raising.
        assert printed == f"{CHARGE} [Left out: not verified.]\n"
