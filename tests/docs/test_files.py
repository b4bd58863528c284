"""The samples of files that a reader writes are read by the code that reads such files."""

import json
import re
import tomllib
from importlib.metadata import EntryPoint

import pytest
from reportlab.pdfgen.canvas import Canvas

from connectors.llm.agent_spec import AgentSpec
from connectors.outside.registry import ENTRY_POINT_GROUP
from grading.resolver import resolve
from hierarchies.spec import HIERARCHY
from interfaces.orgfile.loading import load
from interfaces.orgfile.markup import Markup
from tests.docs.kit import CHARGE, find, shown
from tests.grading.resolver.scripted import case_of
from tests.integrations.samples import samples
from truthlock.core.stages import Stage

ORGANIZATION_FILES = [sample for sample in samples("yaml") if sample.page.name != "gateways.md"]


def completed(data):
    """Make a whole organization file of a part of one."""
    if isinstance(data, list):
        data = {"connectors": data}
    if "sources" in data:
        data = {"hierarchy": {"tiers": [{"name": "Any"} | data]}}
    return {"org": {"slug": "any"}, "hierarchy": {"tiers": []}} | data


@pytest.fixture
def loaded(tmp_path, authority):
    """Load a sample as `truthlock apply` does, beside the files and with the certificate that the manual speaks of."""
    (tmp_path / "manuals/old").mkdir(parents=True)
    for name in ("manuals/oven.pdf", "manuals/old/oven.pdf", "manual-c.pdf"):
        page = Canvas(str(tmp_path / name))
        page.drawString(72, 720, "Bake the rye loaf for 55 minutes.")
        page.save()

    def read(sample):
        certificate = authority.roots.splitlines()[1:-1]
        code = re.sub(r"(?<=CERTIFICATE-----)(\n +)\.\.\.", lambda at: at[1] + at[1].join(certificate), sample.code)
        (tmp_path / "part.yaml").write_text(code, encoding="utf-8")
        (tmp_path / "org.json").write_text(json.dumps(completed(Markup.read(tmp_path / "part.yaml").data())))
        return load(tmp_path / "org.json")

    return read


@pytest.mark.parametrize("sample", ORGANIZATION_FILES, ids=str)
def test_an_organization_file_loads(sample, loaded):
    assert loaded(sample).sections[HIERARCHY]


@shown("docs/reference/documents.md", "file,title,revision")
def test_a_manifest_dates_its_folder(sample, loaded, tmp_path):
    (tmp_path / "manuals/manifest.csv").write_text(sample.code, encoding="utf-8")
    [folder] = find("docs/reference/documents.md", "folder: manuals")
    [tier] = loaded(folder).sections[HIERARCHY].tiers
    facts = {source.id: (source.revision, source.superseded_by) for source in tier.sources}
    assert facts == {"oven": ("C", ()), "old-oven": ("B", ("oven",))}


@shown("docs/reference/connectors.md", "project.entry-points")
def test_the_entry_point_names_the_connector_shown(sample):
    [(kind, target)] = tomllib.loads(sample.code)["project"]["entry-points"][ENTRY_POINT_GROUP].items()
    [module] = find("docs/reference/connectors.md", "(DocumentSpec)")
    defined = {}
    exec(module.code, defined)
    spec = defined[EntryPoint(kind, target, ENTRY_POINT_GROUP).attr]
    assert spec(id="wiki", type=kind, url="https://wiki.example", token="${TOKEN}").type == kind


@shown("docs/reference/agents.md", "project.entry-points")
def test_the_entry_point_names_the_grader_shown_and_it_grades(sample):
    [(kind, target)] = tomllib.loads(sample.code)["project"]["entry-points"]["truthlock.graders"].items()
    name = EntryPoint(kind, target, "truthlock.graders").attr
    [module] = find("docs/reference/agents.md", f"class {name}")
    defined = {}
    exec(module.code, defined)
    cases = [case_of(CHARGE, CHARGE), case_of(CHARGE, "Invoices are due monthly.")]
    proposals = defined[name](AgentSpec(kind)).grade(cases)
    assert [verdict.grade for verdict in map(resolve, proposals, cases)] == ["verified", "unconfirmed"]


@pytest.mark.parametrize(
    "sample", find("docs/internals/architecture.md", "flowchart") + find("docs/guide/grades.md", "flowchart"), ids=str
)
def test_the_diagram_has_the_pipelines_stages(sample):
    assert re.search(r"subgraph worker.*\n(.*)\n +end\n", sample.code)[1].strip().split(" --> ") == list(Stage)
