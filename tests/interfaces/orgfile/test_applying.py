import base64

import pytest

from connectors.index import documents
from interfaces.orgfile.exporting import export_config
from orgs.models import Organization
from tests.tenants import CHARGE, SWITCH, Tenant, source
from truthlock.core.errors import InvalidInputError

FILE = """\
org: {slug: SLUG}
hierarchy:
  tiers:
    - name: Manuals
      sources:
        - id: old
          file: manual.md
          revision: 1.10
          effective: 2022-01-10
          superseded_by: [new]
        - id: new
          text: The R5 chiller holds 4.2 kg of refrigerant.
          effective: 2025-03-01
"""


def written(tenant, folder, text=FILE, encoding="utf-8"):
    (folder / "manual.md").write_text(SWITCH)
    (folder / "org.yaml").write_bytes(text.replace("SLUG", tenant.slug).encode(encoding))
    return folder / "org.yaml"


def test_applying_an_unchanged_file_changes_nothing(newcomer, tmp_path, monkeypatch):
    path = written(newcomer, tmp_path)
    assert {"+ source old", "+ source new"} <= set(newcomer.apply_path(path))
    audited = newcomer.get("audit-log")
    monkeypatch.setattr(documents.ManagedDocument, "read", pytest.fail)
    assert (newcomer.apply_path(path), newcomer.get("audit-log")) == ([], audited)
    assert newcomer.get("sources/old")["revision"] == "1.10"


def test_a_dry_run_says_what_would_change(tenant, tmp_path):
    assert "- source manual" in tenant.apply_path(written(tenant, tmp_path), dry_run=True)
    assert tenant.get("hierarchy")["version"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_file(newcomer, tmp_path, encoding):
    newcomer.apply_path(written(newcomer, tmp_path))
    assert newcomer.apply_path(written(newcomer, tmp_path, FILE.replace("\n", "\r\n"), encoding)) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[new]", "[newer]", r"org.yaml:10: hierarchy.tiers\[0\].sources\[0\].superseded_by\[0\]: there is no source"),
        ("2025-03-01", "2025-03-01\n          superseded_by: [old]", r"org.yaml:1\d: .* cycle: \w+ -> \w+ -> \w+"),
        ("2022-01-10", "2022-02-30", r"org.yaml:9: .*effective: '2022-02-30' is not a date"),
        ("2022-01-10", "10/01/2022", r"org.yaml:9: .*YYYY-MM-DD"),
        ("revision", "revison", r"org.yaml:8: .*revison: there is no such field"),
        ("id: new", "id: old", r"org.yaml:11: .*used twice"),
        ("manual.md", "lost.md", r"org.yaml:6: .*lost.md: There is no such file"),
        ("file: manual.md", "connector: kb", r"org.yaml:7: .*there is no connector 'kb'"),
        ("revision: 1.10", "id: twice", r"org.yaml:8: .*given twice"),
        ("  tiers:", "\ttiers:", r"org.yaml:3: this is not valid YAML"),
        ("  tiers:", "  thresholds: {verified: 0.5}\n  tiers:", r"org.yaml:3: .*cannot be above"),
        ("org:", "reliance: {claim_types: {dose: {}}}\norg:", r"org.yaml:1: .*no such claim type"),
        ("org:", "webhooks: [{id: a, url: 'https://a.example', secret: '${HOOK}'}]\norg:", "HOOK is not set"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_changes_nothing(newcomer, tmp_path, old, new, message):
    with pytest.raises(InvalidInputError, match=message):
        newcomer.apply_path(written(newcomer, tmp_path, FILE.replace(old, new)))
    assert not Organization.objects.filter(slug=newcomer.slug).exists()


def test_a_load_that_is_interrupted_changes_nothing(tenant, monkeypatch):
    index = documents.index

    def index_one(document, *rest):
        monkeypatch.setattr(documents, "index", lambda *_: 1 / 0)
        index(document, *rest)

    monkeypatch.setattr(documents, "index", index_one)
    with pytest.raises(ZeroDivisionError):
        tenant.apply([source("a", CHARGE.replace("4.2", "9")), source("b", SWITCH)])
    assert (tenant.get("hierarchy")["version"], tenant.verify(CHARGE)["grade"]) == (1, "verified")


@pytest.mark.parametrize("beside", [False, True])
def test_an_exported_file_makes_the_same_organization(newcomer, tmp_path, beside):
    environ = {"HOOK": base64.b64encode(bytes(32)).decode(), "TOKEN": "private"}
    connector = {"id": "kb", "type": "rest", "url": "https://kb.example/search", "headers": {"X-Key": "${TOKEN}"}}
    newcomer.apply(
        [source("no", f"# Ünits: \u2028 \n\n{CHARGE}  \r\n", revision="007", superseded_by=["kb"], title="null")],
        [{"id": "kb", "connector": "kb", "expires": "2030-01-01"}],
        hierarchy={"thresholds": "balanced", "request_documents": {}, "rules": {"on_undated_source": "allow"}},
        connectors=[connector],
        claim_types=[{"name": "dose", "keywords": ["mg"]}, {"name": "chat", "verifiable": False}],
        labels={"verified": {"text": "Yes", "colour": "#001122"}},
        reliance={"claim_types": {"dose": {"display": {"supported": "deny"}}}},
        review={"second_reviewer": True},
        records={"retention_days": 30},
        webhooks=[{"id": "hook", "url": "https://app.example/hook", "secret": "${HOOK}"}],
        environ=environ,
    )
    with newcomer.scope():
        text = export_config(tmp_path / "sources" if beside else None)
    assert "private" not in text
    path = tmp_path / "exported.yaml"
    twin = Tenant()
    path.write_text(text, encoding="utf-8")
    assert newcomer.apply_path(path) == []
    path.write_text(text.replace(newcomer.slug, twin.slug), encoding="utf-8")
    twin.apply_path(path, environ)
    assert twin.get("hierarchy") == newcomer.get("hierarchy")
