"""The checks on the API and the command line."""

import json

import pytest

from grading.checks.code import SANDBOX
from tests.grading.checks import registries as known
from tests.interfaces.cli.conftest import truthlock  # noqa: F401
from tests.tenants import problem, source


def test_each_check_has_a_route(newcomer, server, settings, tmp_path):
    settings.REPO_ROOTS = (tmp_path,)
    (tmp_path / "notes.txt").write_text("Drain it.")
    server.answer = lambda request: (200, b"Drain the loop.") if request.path == "/" else known.answer(request)
    newcomer.apply([source()], checks={"registries": known.settings_for(server)})
    asked = {
        "quote": ({"quote": "Drain the loop", "url": server.url}, "checked", "Drain the loop."),
        "citation": ({"identifier": known.RETRACTED}, "refuted", "On chillers"),
        "math": ({"expression": "3.7 * 1400", "claimed_result": 8880}, "refuted", "5180"),
        "repo": ({"pattern": "Drain"}, "checked", "notes.txt:1: Drain it."),
        "code": ({"snippet": "print(4)", "expected_output": "4"}, "unverifiable", None),
    }
    for name, (body, status, evidence) in asked.items():
        result = newcomer.post(f"checks/{name}", body, role="application")
        assert (list(result), result["status"], result["evidence"]) == (
            ["status", "method", "evidence", "detail"],
            status,
            evidence,
        )


@pytest.mark.parametrize("claimed", [True, None, [4], "\ud800"])
def test_a_malformed_request_names_its_field(tenant, claimed):
    reply = tenant.call("POST", "checks/math", {"expression": "2 + 2", "claimed_result": claimed})
    assert (problem(reply), reply.json()["field"]) == ((422, "invalid_input"), "claimed_result")


def test_the_database_connection_is_handed_back_before_a_check_runs(tenant, monkeypatch):
    steps = []
    monkeypatch.setattr("orgs.infra.database.release_connection", lambda: steps.append("rest"))
    monkeypatch.setattr(
        "grading.checks.requests.check_code", lambda *_, **__: steps.append("run") or SANDBOX.checked("")
    )
    tenant.post("checks/code", {"snippet": "print(4)", "expected_output": "4"})
    assert steps[-2:] == ["rest", "run"]


def test_an_organization_can_turn_a_check_off(newcomer, server):
    newcomer.apply([source()], checks={"on_request": ["math"]})
    result = newcomer.post("checks/quote", {"quote": "Drain the loop", "url": server.url})
    assert (result["status"], server.requests) == ("unverifiable", [])


def test_each_organization_can_have_a_root_of_its_own(tenant, outsider, settings, tmp_path):
    settings.REPO_ROOTS = (tmp_path / "{org}",)
    for organization in (tenant, outsider):
        (tmp_path / organization.slug).mkdir()
        (tmp_path / organization.slug / "owner").write_text(organization.slug)
    assert tenant.post("checks/repo", {"pattern": tenant.slug})["status"] == "checked"
    assert outsider.post("checks/repo", {"pattern": tenant.slug})["status"] == "refuted"
    assert (
        outsider.post("checks/repo", {"pattern": tenant.slug, "path": f"../{tenant.slug}"})["status"] == "unverifiable"
    )


def test_the_exit_code_tells_the_status(truthlock):  # noqa: F811
    assert truthlock("check", "math", "-2**2", "-4") == (0, "checked: The result is right.\n  -4\n", "")
    assert truthlock("check", "math", "2 + 2", "5")[:2] == (2, "refuted: The result is 4, not 5.\n  4\n")
    code, output, _ = truthlock("check", "math", "--json", "1 / 0", "5")
    assert (code, json.loads(output)["status"]) == (3, "unverifiable")


def test_each_check_has_a_command(truthlock, newcomer, server, settings, tmp_path):  # noqa: F811
    settings.REPO_ROOTS = (tmp_path,)
    (tmp_path / "snippet.py").write_text("print(4)  # \x1b[2J")
    server.answer = lambda request: (200, b"Drain the loop.") if request.path == "/" else known.answer(request)
    newcomer.apply([source()], checks={"registries": known.settings_for(server)})
    assert truthlock("check", "quote", "Drain the loop", server.url)[0] == 0
    assert truthlock("check", "citation", "--org", newcomer.slug, known.INVENTED)[0] == 2
    code, output, _ = truthlock("check", "repo", "--regex", r"print\(\d\)")
    assert (code, "\x1b" in output) == (0, False)
    assert truthlock("check", "code", tmp_path / "snippet.py", "4")[0] == 3
    assert truthlock("check", "code", tmp_path / "absent.py", "4")[0] == 1


def test_a_root_is_searched_only_by_its_owner_unless_it_is_shared(tenant, outsider, settings, tmp_path):
    for name in ("own", "shared"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "notes").write_text(f"{name} words")
    settings.REPO_ROOTS = (f"{tenant.slug}={tmp_path / 'own'}", f"*={tmp_path / 'shared'}")
    assert tenant.post("checks/repo", {"pattern": "own words"})["status"] == "checked"
    assert outsider.post("checks/repo", {"pattern": "own words"})["status"] == "refuted"
    assert outsider.post("checks/repo", {"pattern": "shared words"})["status"] == "checked"


def test_a_title_is_compared_with_the_real_one(truthlock, newcomer, server):  # noqa: F811
    server.answer = known.answer
    newcomer.apply([source()], checks={"registries": known.settings_for(server)})
    expected = {"ON CHÍLLERS.": "checked", "Chillers, revisited": "unverifiable", "Garlic and fevers": "refuted"}
    for title, status in expected.items():
        result = newcomer.post("checks/citation", {"identifier": known.REAL, "title": title})
        assert (result["status"], result["evidence"]) == (status, "On chillers")
    assert truthlock("check", "citation", "--org", newcomer.slug, "--title", "Garlic and fevers", known.REAL)[0] == 2
