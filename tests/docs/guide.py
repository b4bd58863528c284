"""Reading the guide's running example: its organization file, the changes to that file, and the tables of outcomes."""

import json
import re
import tempfile
from pathlib import Path

import yaml

from tests.docs.kit import find
from tests.integrations.samples import ROOT

[ORG_FILE] = find("docs/guide/sources.md", "slug: chillers")


def sections(page):
    """Return the text under each heading of a page."""
    text = (ROOT / "docs/guide" / page).read_text(encoding="utf-8")
    _, *parts = re.split(r"^## (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def tables(page, heading):
    """Return each table under a heading, as a list of rows. A row maps its columns' names to its cells."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", sections(page)[heading], re.MULTILINE):
        header, _, *rows = map(_cells, table.splitlines())
        found.append([dict(zip(header, row, strict=True)) for row in rows])
    return found


def quotation(page, heading):
    """Return the block quotation under a heading."""
    return "\n".join(re.findall(r"^> (.*)", sections(page)[heading], re.MULTILINE))


def change_in(page, heading):
    """Return the addition to the organization file that a section shows, or an empty one."""
    block = re.search(r"```yaml\n(.*?)```", sections(page)[heading], re.DOTALL)
    return yaml.safe_load(block[1]) if block else {}


def organization(change=None):
    """Return the example's organization file. A source in `change` joins its tier, or replaces the one with its id."""
    org = yaml.safe_load(ORG_FILE.code)
    additions = dict(change or {})
    tiers = {tier["name"]: tier for tier in org["hierarchy"]["tiers"]}
    for changed in additions.pop("hierarchy", {}).get("tiers", []):
        tier = tiers[changed["name"]]
        by_id = {source["id"]: source for source in tier["sources"] + changed["sources"]}
        tier["sources"] = list(by_id.values())
    return org | additions


def apply(tenant, org):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "org.json")
        path.write_text(json.dumps(org | {"org": {"slug": tenant.slug}}, default=str), encoding="utf-8")
        tenant.apply_path(path)


def fields(cell):
    """Read a cell such as `scope: {serial: 1200}` as the fields of a request."""
    return yaml.safe_load(f"{{{cell}}}")


def _cells(line):
    return [cell.strip().strip("`") for cell in line.split("|")[1:-1]]
