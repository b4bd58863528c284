"""An organization as a file that applies to the same organization, here or on another installation."""

import base64
import re
from pathlib import Path
from typing import Any

import yaml

from claims.config import TAXONOMY
from connectors.reading import FORMATS
from hierarchies.spec import HIERARCHY, GradingRules, Source, SourceFacts
from interfaces.orgfile.schema import SECTIONS
from orgs.organizations import current_org
from truthlock.core.files import write_once


def export_config(documents: Path | None = None) -> str:
    """Return YAML. Documents are written into the given folder, which is beside the file, or else held inline."""
    org = current_org()
    hierarchy = HIERARCHY.current().spec
    tiers = []
    for tier in hierarchy.tiers:
        sources = [_source(source, documents) for source in tier.sources]
        tiers.append({"name": tier.name, "max_grade": tier.max_grade, "sources": sources})
    rules = hierarchy.model_dump(mode="json", include=set(GradingRules.model_fields), exclude_none=True)
    data = {
        "org": {"slug": org.slug, "name": org.name},
        "hierarchy": rules | {"tiers": tiers},
        "connectors": [connector.model_dump(mode="json", exclude_defaults=True) for connector in hierarchy.connectors],
        "stores": [store.model_dump(mode="json", exclude_defaults=True) for store in hierarchy.stores],
        "claim_types": TAXONOMY.current().spec.model_dump(mode="json", exclude_defaults=True).get("types"),
    }
    for key, section in SECTIONS.items():
        data[key] = section.current().spec.model_dump(mode="json", exclude_defaults=True)
    not_empty = {key: value for key, value in data.items() if value}
    return yaml.dump(not_empty, Dumper=_Dumper, allow_unicode=True, sort_keys=False)


def _source(source: Source, folder: Path | None) -> dict[str, Any]:
    facts = source.model_dump(mode="json", include={*SourceFacts.model_fields, "connector"}, exclude_defaults=True)
    if source.content is None:
        return facts
    if source.content.store:
        facts["store"] = source.content.store
    content = source.content.load()
    kind = FORMATS[source.content.format]
    if folder:
        name = f"{re.sub(r'[^A-Za-z0-9]+', '-', source.id)[:60]}-{source.content.sha256[:12]}{kind.suffixes[0]}"
        write_once(folder / name, content.data)
        return facts | {"file": f"{folder.name}/{name}"}
    inline = {"text": content.data.decode()} if kind.is_text else {"base64": base64.encodebytes(content.data).decode()}
    return facts | {"format": content.format} | inline


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = None
        if re.search("[\x85\u2028\u2029]", data):
            style = '"'  # YAML counts these three as line breaks, so only an escape keeps them as they are.
        elif "\n" in data:
            style = "|"
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)
