"""How much of a manual each PDF reader gets right, with the HTML of the same manual as the truth.

usage: python -m benchmarks.pdf_readers [--mistakes] --manual PDF HTML [HTML...] [--manual ...]

rows        table rows that come out as one row with the same cells, empty cells aside
row text    table rows whose text comes out in one piece, in cells or not: the most that a reader without tables can do
other rows  the count of rows that come out and that the HTML does not have, headers aside
sentences   sentences that come out in one piece
s a page    CPU seconds, without the time to import the library

Case, spaces, quotes, hyphens and backticks are ignored, so words run together and lost minus signs go unnoticed. No
reader can reach 100%, since cross-references and footnote marks differ between the formats: "any reader" shows what at
least one got. Our HTML reader and our PDF reader share the code that fills merged cells, which favours ours there.

Ours reads as it does an upload, so its time includes OCR of any pictures. The libraries run with their defaults and
without OCR. Those that are not installed are skipped: install them in an environment of their own, with TruthLock.
"""

import argparse
import re
import sys
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, field
from importlib import import_module
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import lxml.html
import pypdfium2

from connectors.passages import CELL_SEPARATOR, Passage
from connectors.reading import from_text, load, read, read_with_notices
from truthlock.core.text import sentence_spans

OURS = "truthlock-server"
FEWEST_WORDS = 6
IGNORED = re.compile(r"[\s`'\"‘’“”«»„‐‑‒–—−\-\x02\xad\u200b\ufffe]")  # PDFium has \x02 and \ufffe for a line's hyphen.
NAVIGATION = (
    "//*[@class='navheader' or @class='navfooter' or @class='toc' or @id='leftnav']"
    " | //table[starts-with(@class, 'index-') or contains(@class, 'indextable') or .//a[@class='summary-letter']]"
)
"""Menus and indexes, which a PDF lacks or sets otherwise."""
BOXES = "//table[@summary='Note' or @summary='Tip' or @summary='Caution' or @summary='Warning' or @summary='Important']"
"""DocBook lays out a note as a table, though only in HTML."""

Cells = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Output:
    text: str
    rows: list[Cells] = field(default_factory=list)
    """pypdfium2 and docling-parse do not look for tables."""
    passages: list[Passage] = field(default_factory=list)


def cells_of(passage: Passage) -> Cells:
    return tuple(passage.text.split(CELL_SEPARATOR))


def with_truthlock(path: Path) -> Output:
    passages = read_with_notices(load(path.name, path.read_bytes())).passages
    text = "\n".join(passage.text.replace(CELL_SEPARATOR, " ") for passage in passages)
    return Output(text, [cells_of(passage) for passage in passages if passage.table_header], passages)


def with_pypdfium2(path: Path) -> Output:
    with pypdfium2.PdfDocument(path) as document:
        return Output("\n".join(page.get_textpage().get_text_range() for page in document))


def with_pdfplumber(path: Path) -> Output:
    texts = list[str]()
    rows = list[Cells]()
    with import_module("pdfplumber").open(path) as document:
        for page in document.pages:
            texts.append(page.extract_text())
            for row in chain.from_iterable(page.extract_tables()):
                rows.append(tuple(cell or "" for cell in row))
            page.close()
    return Output("\n".join(texts), rows)


def with_kreuzberg(path: Path) -> Output:
    kreuzberg = import_module("kreuzberg")
    result = kreuzberg.extract_file_sync(path, config=kreuzberg.ExtractionConfig(use_cache=False, disable_ocr=True))
    return Output(result.content, [tuple(row) for table in result.tables for row in table.cells])


def with_docling_parse(path: Path) -> Output:
    library = import_module("docling_parse.pdf_parser")
    skip = library.ContentLevel.SKIP
    only_lines = library.ContentConfig(
        char_cells_content_level=skip,
        word_cells_content_level=skip,
        shapes_content_level=skip,
        bitmaps_content_level=skip,
    )
    document = library.DoclingPdfParser(loglevel="fatal").load(path, content_config=only_lines)
    return Output("\n".join(line.text for _, page in document.iterate_pages() for line in page.textline_cells))


READERS: dict[str, tuple[str, Callable[[Path], Output]]] = {
    OURS: ("connectors.reading.pdf", with_truthlock),
    "pypdfium2": ("pypdfium2", with_pypdfium2),
    "pdfplumber": ("pdfplumber", with_pdfplumber),
    "kreuzberg": ("kreuzberg", with_kreuzberg),
    "docling-parse": ("docling_parse.pdf_parser", with_docling_parse),
}
"""By package: the module to import before the clock starts, and the reader."""


def normalized(text: str) -> str:
    return IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("¦", "|")


def normalized_row(cells: Iterable[str]) -> Cells:
    return tuple(filter(None, map(normalized, cells)))


def html_passages(path: Path) -> list[Passage]:
    content = load(path.name, path.read_bytes())
    page = lxml.html.document_fromstring(content.data, lxml.html.HTMLParser(encoding="utf-8"))
    for element in page.xpath(NAVIGATION):
        element.drop_tree()
    for box in page.xpath(BOXES):
        box.set("role", "presentation")
    return read(from_text(lxml.html.tostring(page, encoding="unicode"), "html"))


def sentences_of(passage: Passage) -> list[str]:
    """Short ones would be found by chance, and a line without a stop may be code."""
    found = (line[start:end] for line in passage.text.splitlines() for start, end in sentence_spans(line))
    return [
        sentence for sentence in found if sentence.endswith((".", "?", "!")) and len(sentence.split()) >= FEWEST_WORDS
    ]


class Truth:
    def __init__(self, pages: Iterable[Path]) -> None:
        self.rows = Counter[Cells]()
        self.headers = defaultdict[Cells, set[Cells]](set)
        """For each row, the headers that it stands under."""
        self.sentences = set[str]()
        for passage in (passage for page in pages for passage in html_passages(page)):
            if not passage.table_header:
                self.sentences.update(map(normalized, sentences_of(passage)))
            elif len(row := normalized_row(cells_of(passage))) > 1:
                self.rows[row] += 1
                self.headers[row].add(normalized_row(passage.table_header))


@dataclass(frozen=True, slots=True)
class Found:
    """The part of the truth that a reader gives."""

    rows: Counter[Cells]
    row_texts: Counter[Cells]
    sentences: set[str]
    other_rows: int = 0

    @classmethod
    def of(cls, output: Output, truth: Truth) -> "Found":
        rows = Counter(row for row in map(normalized_row, output.rows) if len(row) > 1)
        text = normalized(output.text)
        cell_text = "\n".join(map("".join, rows))
        whole = {row: count for row, count in truth.rows.items() if "".join(row) in text or "".join(row) in cell_text}
        headers = set().union(*truth.headers.values())
        return cls(
            rows & truth.rows,
            Counter(whole),
            {sentence for sentence in truth.sentences if sentence in text or sentence in cell_text},
            sum(count for row, count in rows.items() if row not in truth.rows and row not in headers),
        )

    def __or__(self, other: "Found") -> "Found":
        return Found(self.rows | other.rows, self.row_texts | other.row_texts, self.sentences | other.sentences)


@dataclass(frozen=True, slots=True)
class Score:
    rows: int = 0
    row_texts: int = 0
    other_rows: int = 0
    sentences: int = 0
    seconds: float = 0

    @classmethod
    def of(cls, found: Found, seconds: float = 0) -> "Score":
        return cls(found.rows.total(), found.row_texts.total(), found.other_rows, len(found.sentences), seconds)

    def __add__(self, other: "Score") -> "Score":
        return Score(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def print_table(title: str, pages: int, full: Score, scores: dict[str, Score]) -> None:
    print(f"\n{title}: {pages:,} pages, {full.rows:,} rows, {full.sentences:,} sentences")
    print(f"  {'':18}{'rows':>8}{'row text':>10}{'other rows':>12}{'sentences':>11}{'s a page':>10}")
    for name, score in scores.items():
        others, seconds = (score.other_rows, f"{score.seconds / pages:.3f}") if name in READERS else ("", "")
        rows = f"{share(score.rows, full.rows):>8}{share(score.row_texts, full.rows):>10}{others:>12}"
        print(f"  {name:18}{rows}{share(score.sentences, full.sentences):>11}{seconds:>10}".rstrip(), flush=True)


def print_mistakes(passages: list[Passage], truth: Truth) -> None:
    """Print each row of ours that the HTML lacks, or has under another header."""
    for passage in (passage for passage in passages if passage.table_header):
        row = normalized_row(cells_of(passage))
        header = normalized_row(passage.table_header)
        if header not in truth.headers.get(row, ()):
            kind = ("other header" if row in truth.rows else "other row") + (", in doubt" if passage.in_doubt else "")
            print(f"  page {passage.page}, {kind}: {passage.text!r} under {passage.table_header}")


def installed_readers() -> dict[str, Callable[[Path], Output]]:
    readers = {}
    for name, (module, reader) in READERS.items():
        try:
            import_module(module)
        except ModuleNotFoundError as error:
            print(f"{name} is skipped: {error.name} is not installed")
        else:
            print(name, version(name))
            readers[name] = reader
    return readers


def compare(pdf: Path, truth: Truth, readers: dict[str, Callable[[Path], Output]], mistakes: bool) -> dict[str, Score]:
    scores = {}
    by_any = Found(Counter(), Counter(), set())
    for name, reader in readers.items():
        started = time.process_time()
        output = reader(pdf)
        seconds = time.process_time() - started
        found = Found.of(output, truth)
        scores[name] = Score.of(found, seconds)
        by_any = by_any | found
        if mistakes and name == OURS:
            print(f"\n{pdf.name}: rows of ours that differ")
            print_mistakes(output.passages, truth)
    return scores | {"any reader": Score.of(by_any)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--manual", action="append", nargs="+", type=Path, required=True, metavar="FILE", help="a PDF, then its HTML"
    )
    parser.add_argument("--mistakes", action="store_true", help="list our rows that differ from the HTML's")
    arguments = parser.parse_args()
    for pdf, *html in arguments.manual:
        if pdf.suffix.lower() != ".pdf" or not html:
            parser.error("--manual takes a PDF, then one or more HTML files")
        if missing := [str(path) for path in (pdf, *html) if not path.is_file()]:
            parser.error(f"no such file: {', '.join(missing)}")
    readers = installed_readers()
    all_pages = 0
    all_full = Score()
    totals = defaultdict[str, Score](Score)
    for pdf, *html in arguments.manual:
        truth = Truth(html)
        full = Score(rows=truth.rows.total(), sentences=len(truth.sentences))
        with pypdfium2.PdfDocument(pdf) as document:
            pages = len(document)
        scores = compare(pdf, truth, readers, arguments.mistakes)
        print_table(pdf.name, pages, full, scores)
        all_pages = all_pages + pages
        all_full = all_full + full
        for name, score in scores.items():
            totals[name] += score
    if len(arguments.manual) > 1:
        print_table("All", all_pages, all_full, totals)
    return 0


if __name__ == "__main__":
    sys.exit(main())
