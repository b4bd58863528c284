import struct
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from connectors.reading import doc
from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import as_docx, notices, passages, refusal, texts
from tests.connectors.reading.packages import compound

PLAIN, PERCENT, DATE, STRUCK = range(4)


def record(kind, data=b""):
    return struct.pack("<HH", kind, len(data)) + data


def opening(kind):
    return record(0x809, struct.pack("<4H8x", 0x600, kind, 0, 1997))


def font(flags):
    return record(0x31, struct.pack("<5H4xBB", 200, flags, 0x7FFF, 400, 0, 5, 0) + b"Arial")


def cell(row, column, value, style=PLAIN):
    place = struct.pack("<3H", row, column, style)
    if isinstance(value, str):
        return record(0x204, place + struct.pack("<HB", len(value), 0) + value.encode())
    return record(0x203, place + struct.pack("<d", value))


def workbook(*records, first=b""):
    """Return an XLS file of one sheet, with the styles that are named above."""
    styles = [record(0xE0, struct.pack("<3H14x", *given, 0)) for given in ((0, 0), (0, 10), (0, 14), (1, 0))]
    start = opening(5) + first + record(0x42, struct.pack("<H", 1200)) + font(0) + font(8) + b"".join(styles)
    name = struct.pack("<4B", 0, 0, 5, 0) + b"Rates"
    sheet_at = len(start + record(0x85, bytes(4) + name) + record(0x0A))
    listing = record(0x85, struct.pack("<I", sheet_at) + name) + record(0x0A)
    return compound("Workbook", start + listing + opening(0x10) + b"".join(records) + record(0x0A))


HEADER = cell(0, 0, "Item") + cell(0, 1, "Rate") + cell(0, 2, "From")


def test_xls_values_are_as_displayed_and_merged_cells_repeat():
    merge = record(0xE5, struct.pack("<5H", 1, 1, 2, 0, 0))
    body = [cell(1, 0, "Loan"), cell(1, 1, 0.075, PERCENT), cell(1, 2, 45750, DATE), cell(2, 1, 3), cell(2, 2, "now")]
    found = passages("a.xls", workbook(HEADER, *body, merge))
    assert [passage.text for passage in found] == ["Loan | 7.50% | 2025-04-03", "Loan | 3 | now"]
    assert (found[0].headings, found[0].table_header) == (("Rates",), ("Item", "Rate", "From"))


@pytest.mark.parametrize(
    "hidden",
    [
        cell(2, 0, "Secret", STRUCK),
        cell(2, 0, "Secret") + record(0x208, struct.pack("<4H4xI", 2, 0, 1, 255, 0x20)),
        cell(1, 3, "Secret") + record(0x7D, struct.pack("<6H", 3, 3, 2000, 0, 1, 0)),
    ],
    ids=["struck", "row", "column"],
)
def test_xls_hidden_text_is_left_out(hidden):
    data = workbook(HEADER, cell(1, 0, "Loan"), cell(1, 1, 3), cell(1, 2, 4), hidden)
    assert texts("a.xls", data) == ["Loan | 3 | 4"]
    assert notices("a.xls", data) == [(None, f"{NoticeKind.HIDDEN}: on the sheet “Rates”.")]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (workbook(HEADER, first=record(0x2F, bytes(6))), "encrypted_document"),
        (workbook(HEADER)[:1700], "damaged_document"),
        (workbook(HEADER, record(0xE5, struct.pack("<5H", 1, 0, 65535, 0, 255))), "document_too_large"),
        (compound("WordDocument", bytes(11) + b"\x01"), "encrypted_document"),
        (compound("WordDocument")[:3000], "damaged_document"),
        (compound("WordDocument", bytes(99) + "\x13 INCLUDETEXT a".encode("utf-16-le")), "unsupported_format"),
    ],
    ids=["xls password", "xls cut", "xls merge", "doc password", "doc cut", "doc link"],
)
def test_refusals(data, code):
    assert refusal("a", data).code == code


def test_without_libreoffice_a_doc_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr(doc, "find_libreoffice", lambda: None)
    error = refusal("a.doc", compound("WordDocument"))
    assert error.code == "unsupported_format"
    assert "install it on the server, or save it as DOCX" in error.message


def test_a_conversion_that_hangs_is_ended(monkeypatch, tmp_path):
    program = tmp_path / "soffice"
    program.write_text("#!/bin/sh\nsleep 60\n")
    program.chmod(0o700)
    monkeypatch.setattr(doc, "find_libreoffice", lambda: str(program))
    monkeypatch.setattr(doc, "TIMEOUT", 0.1)
    assert refusal("a.doc", compound("WordDocument")).code == "document_too_large"


needs_libreoffice = pytest.mark.skipif(not doc.find_libreoffice(), reason="LibreOffice is not installed")


def save_as_doc(folder, *arguments):
    command = [doc.find_libreoffice(), f"-env:UserInstallation={folder.as_uri()}/profile", "--headless"]
    subprocess.run([*command, "--convert-to", "doc:MS Word 97", *arguments], cwd=folder, check=True)


@needs_libreoffice
def test_a_doc_reads_as_the_docx_that_it_was_saved_from_or_is_refused(tmp_path):
    table = "# Oven\n\n| Loaf | Time |\n|-|-|\n| Rye | 55 |\n"
    original = as_docx(f"{table}\nKeep it dry.")
    (tmp_path / "a.docx").write_bytes(original)
    (tmp_path / "open.docx").write_bytes(as_docx(table))
    save_as_doc(tmp_path, "a.docx", "open.docx")
    assert passages("a.doc", (tmp_path / "a.doc").read_bytes()) == passages("a.docx", original)
    assert "ends inside a table" in refusal("a.doc", (tmp_path / "open.doc").read_bytes()).message


@needs_libreoffice
def test_a_linked_picture_is_not_fetched(tmp_path):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        """It knows no method, so it answers each request with an error."""

        def log_request(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a.png"
        (tmp_path / "a.html").write_text(f'<html><p>Hot.<img src="{address}" width=9 height=9></p></html>')
        save_as_doc(tmp_path, "--infilter=HTML (StarWriter)", "a.html")
        data = (tmp_path / "a.doc").read_bytes()
        requests.clear()
        found = texts("a.doc", data)
        server.shutdown()
    assert address.encode("utf-16-le") in data
    assert (found, requests) == (["Hot."], [])
