"""The code samples of the README and the docs."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "sdk" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
DOCUMENTED_SITE = "http://127.0.0.1:8000"


@dataclass(frozen=True)
class Sample:
    page: Path
    line: int
    language: str
    code: str

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def samples(language=None):
    found = []
    for page in PAGES:
        found += [sample for sample in _samples_in(page) if language in (None, sample.language)]
    return found


@cache
def _samples_in(page):
    return [
        Sample(page, token.map[0] + 1, token.info.strip().partition(" ")[0], token.content)
        for token in MarkdownIt().disable("inline").parse(page.read_text(encoding="utf-8"))
        if token.type in ("fence", "code_block")
    ]
