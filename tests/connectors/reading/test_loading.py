import io
import random
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import pytest

from connectors.reading import FORMATS, Content, UnreadableFileError, from_text, load, read
from tests.connectors.reading.files import as_docx, as_pdf, drawn, passages, refusal, rezipped, saved, typed

TEXT = "# Café\n\nKeep it at 4 °C – it’s £3 for 25 µg.\n"


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Part", "Count"])
    book.active.append(["Hook", 2])
    return saved(book)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_same_text_saved_another_way_is_the_same_content(encoding, line_end):
    assert (
        load("a.md", TEXT.replace("\n", line_end).encode(encoding))
        == from_text(TEXT)
        == Content("markdown", TEXT.encode())
    )


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Store below 25°C."),
        ("cp1252", "The floor is 12 m² and the tank holds 3 m³, ±2%."),
        ("cp1252", "Die Größe der Tür beträgt 2 m. À côté, il y a un café."),
        ("cp1252", "item,price\ntea,£3\ncafé,£4\n"),
        ("cp1252", "Use a ½ inch bit."),
        ("utf-8", "A long start. " * 20_000 + "The fee is £5."),
        ("utf-8", "\x1b[31mred\x1b[0m\x1a"),
        ("cp1251", "Храните лекарство в сухом месте при температуре не выше двадцати градусов."),
        ("cp932", "この薬は乾燥した涼しい場所に保管してください。子供の手の届かないところに置いてください。"),
    ],
    ids=lambda value: value[:12],
)
def test_encodings_are_told_apart(encoding, text):
    assert load("a.txt", text.encode(encoding)).data.decode() == text


def test_a_page_names_its_own_encoding():
    assert (
        passages("a.html", '<meta charset="iso-8859-15"><p>It costs 5 €.'.encode("iso-8859-15"))[0].text
        == "It costs 5 €."
    )


def test_a_page_saved_again_as_utf8_keeps_its_old_label():
    assert passages("a.html", '<meta charset="windows-1252"><p>Café')[0].text == "Café"


def test_mixed_encodings_are_refused():
    assert refusal("a.txt", "Café 25 °C – naïve “x”\n".encode() * 5 + b"4 \xb0C").code == "unknown_encoding"


@pytest.mark.parametrize(
    ("name", "data", "format"),
    [
        ("A.TXT", b"x", "text"),
        ("LICENSE", b"x", "text"),
        ("a.tsv", b"x", "csv"),
        ("page.php", b"<!DOCTYPE html><p>x", "html"),
        ("report.txt", drawn(typed("x")), "pdf"),
        ("download", as_docx("x"), "docx"),
        ("sheet.csv", workbook(), "xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_format_comes_from_the_bytes_and_the_suffix(name, data, format):
    assert load(name, data).format == format


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.pptx", b"PK\x03\x04", "damaged_document"),
        ("a.yaml", b"{}", "unsupported_format"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "damaged_document"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "encrypted_document"),
        ("a.pdf", b"\x89PNG\r\n", "damaged_document"),
        ("a.pdf", b"", "damaged_document"),
        ("a.pdf", b"<html>Please sign in</html>", "damaged_document"),
        ("a.txt", random.Random(1).randbytes(500), "damaged_document"),
        ("a.docx", as_docx(""), "no_text"),
        ("a.docx", as_docx("..."), "no_text"),
        ("a.txt", "Не курить.".encode("ascii", "replace"), "no_text"),
        ("a.html", b"<p><img src=1.png alt='Page 1'><p><img src=2.png alt='Page 2'>", "scanned_document"),
        ("a.xlsx", rezipped(workbook(), "xl/media/a.png", lambda _: b" " * 2**24), "document_too_large"),
        ("a.docx", rezipped(as_docx("x"), "word/document.xml", lambda _: b" " * 2**24), "document_too_large"),
        ("a.xlsx", rezipped(workbook(), "xl/worksheets/sheet1.xml", lambda _: None), "damaged_document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, data, code):
    error = refusal(name, data)
    assert (error.code, error.status) == (code, 422)


@pytest.mark.parametrize("format", [name for name, known in FORMATS.items() if known.is_text])
@pytest.mark.parametrize("text", ["", " \n\t\n"])
def test_blank_text_has_no_passages(format, text):
    assert read(from_text(text, format)) == []


@pytest.mark.parametrize(
    ("text", "format"), [("\ud800", "text"), ("x", "pdf"), ("x", "rtf")], ids=["surrogate", "pdf", "rtf"]
)
def test_what_is_not_text_is_refused(text, format):
    with pytest.raises(UnreadableFileError):
        from_text(text, format)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx"])
def test_a_damaged_file_is_refused_or_reads_as_before(name):
    data = {"a.pdf": as_pdf("Wash it at 60 °C."), "a.docx": as_docx("Wash it."), "a.xlsx": workbook()}[name]
    assert refusal(name, data[: len(data) // 2]).code == "damaged_document"
    expected = passages(name, data)
    for at in range(10, len(data), len(data) // 25):
        try:
            assert passages(name, data[:at] + bytes(8) + data[at + 8 :]) == expected
        except UnreadableFileError:
            continue


def test_importing_loads_no_reader():
    code = "import sys, connectors.reading; sys.exit(bool({'pdfminer', 'openpyxl', 'lxml'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("name", "part"), [("a.docx", "word/document.xml"), ("a.xlsx", "xl/workbook.xml")])
def test_an_archive_of_countless_elements_is_refused_before_it_is_parsed(name, part):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(part, b"<p/>" * 5_000_001)
        archive.writestr("padding.png", bytes(200_000), zipfile.ZIP_STORED)  # So that the ratio looks harmless.
    assert "more than 5,000,000 XML nodes" in refusal(name, file.getvalue()).message


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_archive_that_understates_its_size_is_not_unpacked(method):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr("word/document.xml", b" " * 2**24)
        archive.getinfo("word/document.xml").file_size = 100
    tracemalloc.start()
    error = refusal("a.docx", file.getvalue())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (error.code, peak < 2**23) == ("damaged_document", True)
