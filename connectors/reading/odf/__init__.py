"""OpenDocument files: `writer` reads text documents, and `calc` spreadsheets. Their XML has lost its namespaces."""

from xml.etree.ElementTree import Element

from connectors.reading.errors import damaged, encrypted
from connectors.reading.odf.styles import OdfStyles
from connectors.reading.office import open_archive, parse_part

_MANIFEST = "META-INF/manifest.xml"


def open_document(data: bytes, kind: str, body_tag: str) -> tuple[Element, OdfStyles]:
    with open_archive(data, kind) as archive:
        names = archive.namelist()
        if _MANIFEST in names and parse_part(archive, _MANIFEST).find(".//encryption-data") is not None:
            raise encrypted()
        content = parse_part(archive, "content.xml")
        shared = parse_part(archive, "styles.xml") if "styles.xml" in names else Element("missing")
    if (body := content.find(f"body/{body_tag}")) is None:
        raise damaged(kind)
    return body, OdfStyles(shared, content)
