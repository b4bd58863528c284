"""Whether documents give the same passages and grades as HTML, DOCX and PDF as they do in Markdown.

usage: python benchmarks/same_in_every_format.py [--passages-only] FOLDER

The Markdown files that the folder's org.yaml names are converted by LibreOffice (`soffice`) and Chromium, which must be
on the path. The folder's cases then go through a scratch server once for each format, with the acceptance checks'
own driver and judge. The exit status is 1 if a passage or a grade differs.
"""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt

from connectors.passages import Passage
from connectors.reading import load, read

REFERENCE = "markdown"
FORMATS = {
    REFERENCE: ".md",
    "html": ".html",
    "libreoffice-docx": ".docx",
    "libreoffice-pdf": ".pdf",
    "chromium-pdf": ".chromium.pdf",
}
REQUEST_FIELDS = ("response", "question", "history", "as_of")

Grades = list[tuple[str, str]]


def convert(manual: Path, folder: Path) -> None:
    """Write the manual in every format. The PDF from Chromium has no table lines, and has a header and a footer."""
    text = manual.read_text(encoding="utf-8")
    (folder / manual.name).write_text(text, encoding="utf-8")
    page = folder / manual.with_suffix(".html").name
    body = MarkdownIt().enable("table").render(text)
    page.write_text(f'<!doctype html><meta charset="utf-8"><body>{body}', encoding="utf-8")
    office = ["soffice", f"-env:UserInstallation={(folder / 'office').as_uri()}", "--headless"]
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking"]  # Root has no sandbox.
    printed = page.with_suffix(FORMATS["chromium-pdf"])
    for command in (
        [*office, "--infilter=HTML (StarWriter)", "--convert-to", "docx", str(page)],
        [*office, "--convert-to", "pdf", str(page.with_suffix(".docx"))],
        [*browser, f"--user-data-dir={folder / 'browser'}", f"--print-to-pdf={printed}", page.as_uri()],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)


def manuals_of(org: dict[str, Any]) -> list[dict[str, Any]]:
    sources = (source for tier in org["hierarchy"]["tiers"] for source in tier.get("sources", []))
    return [source for source in sources if source.get("file", "").endswith(".md")]


def passages_of(path: Path) -> list[Passage]:
    return [replace(passage, page=None, position=0) for passage in read(load(path.name, path.read_bytes()))]


def compare_passages(manuals: list[Path]) -> int:
    """Print each passage that only one of the two formats gives, and return how many there are."""
    differences = 0
    expected = [passage for manual in manuals for passage in passages_of(manual)]
    for name, suffix in FORMATS.items():
        found = [passage for manual in manuals for passage in passages_of(manual.with_suffix(suffix))]
        print(f"{name}: {sum(passage in found for passage in expected)} of {len(expected)} passages are the same")
        for label, these, others in (("lacks", expected, found), ("adds", found, expected)):
            for passage in (passage for passage in these if passage not in others):
                print(f"  {label} {passage.text!r} under {passage.context!r}")
                differences += 1
    return differences


def write_org(cases: Path, folder: Path, name: str) -> Path:
    org = yaml.safe_load((cases / "org.yaml").read_text(encoding="utf-8"))
    org["org"]["slug"] = name
    for source in manuals_of(org):
        source["file"] = Path(source["file"]).with_suffix(FORMATS[name]).name
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(org), encoding="utf-8")
    return path


def compare_grades(cases: Path, folder: Path) -> int:
    """Print each case that is graded otherwise than in Markdown, and return how many there are."""
    sys.path.insert(0, str(cases.parents[1]))
    harness = import_module("harness")
    checks = import_module("grades")
    suite = tomllib.loads((cases / "cases.toml").read_text(encoding="utf-8"))["case"]
    grades: dict[str, list[Grades]] = {name: [] for name in FORMATS}
    differences = 0
    with harness.running() as product:
        for name in FORMATS:
            product.apply(write_org(cases, folder, name))
            key = product.key(name)
            findings = Counter[str]()
            for case in suite:
                request = {field: case[field] for field in REQUEST_FIELDS if field in case}
                claims = product.verify(key, **request)["claims"]
                grades[name].append([(claim["text"], claim["grade"]) for claim in claims])
                for marker, wanted in case.get("expect", {}).items():
                    about = checks.claims_about(marker, case["response"], claims)
                    findings.update(severity for severity, _ in checks.judge(marker, wanted, about))
            changed = [pair for pair in zip(grades[REFERENCE], grades[name], strict=True) if pair[0] != pair[1]]
            print(
                f"{name}: {len(suite) - len(changed)} of {len(suite)} cases get the same grades; "
                f"{findings['unsafe']} unsafe, {findings['missed']} missed",
                flush=True,
            )
            for expected, found in changed:
                print(f"  {found} instead of {expected}")
            differences += len(changed)
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, help="a folder with org.yaml and cases.toml")
    parser.add_argument("--passages-only", action="store_true", help="start no server and grade nothing")
    arguments = parser.parse_args()
    cases = arguments.cases.resolve()
    org = yaml.safe_load((cases / "org.yaml").read_text(encoding="utf-8"))
    manuals = [cases / source["file"] for source in manuals_of(org)]
    if not manuals:
        parser.error("org.yaml names no Markdown file")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for manual in manuals:
            convert(manual, folder)
        differences = compare_passages([folder / manual.name for manual in manuals])
        if not arguments.passages_only:
            differences += compare_grades(cases, folder)
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
