"""Builders of documents for the tests, and short ways to read them."""

import io
import zipfile
from html import escape

import docx
import pytest
from markdown_it import MarkdownIt
from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas

from connectors.reading import UnreadableFileError, load, read, read_with_notices

STYLES = getSampleStyleSheet()
BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10, leading=12, spaceAfter=8)


def passages(name, data, **options):
    return read(load(name, data.encode() if isinstance(data, str) else data), **options)


def texts(name, data):
    return [passage.text for passage in passages(name, data)]


def rows(name, data):
    return [(passage.table_header, passage.text) for passage in passages(name, data) if passage.table_header]


def refusal(name, data, **options):
    with pytest.raises(UnreadableFileError) as caught:
        passages(name, data, **options)
    return caught.value


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def rezipped(data, name, change):
    """Return an archive with one part changed, or left out if `change` returns None."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for part in dict.fromkeys([*old.namelist(), name]):
            content = old.read(part) if part in old.namelist() else b""
            if (content := change(content) if part == name else content) is not None:
                new.writestr(part, content)
    return file.getvalue()


def drawn(*pages, **options):
    """Return a PDF. Each page is a function that draws it."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=A4, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def typed(*lines, x=72, y=700):
    def page(canvas):
        for at, line in enumerate(lines):
            canvas.drawString(x, y - 12 * at, line)

    return page


def typeset(story, columns=1):
    """Return a PDF of these flowables, with a running header and footer."""

    def furniture(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 805, "Controlled copy")
        canvas.drawRightString(520, 805, f"Page {document.page}")
        canvas.drawCentredString(297, 36, f"- {document.page} -")

    file = io.BytesIO()
    width = 460 / columns
    frames = [platypus.Frame(66 + at * width, 72, width, 700) for at in range(columns)]
    template = platypus.PageTemplate(frames=frames, onPage=furniture)
    platypus.BaseDocTemplate(file, pagesize=A4, pageTemplates=[template]).build(story)
    return file.getvalue()


def table(cells, *style, is_ruled=True, **options):
    grid = [("GRID", (0, 0), (-1, -1), 0.5, "black")] if is_ruled else []
    bold = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
    return platypus.Table(cells, style=[*grid, bold, *style], hAlign="LEFT", spaceAfter=10, **options)


def _outline(markdown):
    """Yield (tag, content) for each block: a table's rows, or a text's pieces and whether each is code."""
    tag = ""
    cells = []
    for token in MarkdownIt().enable("table").parse(markdown):
        if token.type == "tr_open":
            cells.append([])
        elif token.type == "table_close":
            yield "table", cells
            cells = []
        elif token.type == "inline" and cells:
            cells[-1].append(token.content)
        elif token.type == "inline":
            yield (
                tag,
                [
                    (" " if part.type == "softbreak" else part.content, part.type == "code_inline")
                    for part in token.children
                ],
            )
        elif token.nesting > 0 and not token.hidden:
            tag = token.tag


def as_html(markdown):
    return f"<!doctype html><title>Manual</title><nav>Home</nav>{MarkdownIt().enable('table').render(markdown)}"


def word_table(document, cells):
    grid = document.add_table(len(cells), len(cells[0]))
    for row, values in zip(grid.rows, cells, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return grid


def as_docx(markdown):
    document = docx.Document()
    for tag, content in _outline(markdown):
        if tag == "table":
            word_table(document, content)
            continue
        paragraph = document.add_paragraph(style={"p": None, "li": "List Bullet"}.get(tag, f"Heading {tag[-1]}"))
        for text, is_code in content:
            paragraph.add_run(text).font.name = "Consolas" if is_code else None
    return saved(document)


def as_pdf(markdown, is_ruled=True, columns=1):
    story = []
    for tag, content in _outline(markdown):
        if tag == "table":
            story.append(table(content, is_ruled=is_ruled))
            continue
        markup = "".join(
            f'<font name="Courier">{escape(text)}</font>' if is_code else escape(text) for text, is_code in content
        )
        style = {"p": BODY, "li": ParagraphStyle("item", BODY, leftIndent=14)}.get(tag) or STYLES[tag]
        story.append(platypus.Paragraph(markup, style, bulletText="•" if tag == "li" else None))
    return typeset(story, columns)


def notices(name, data):
    content = load(name, data.encode() if isinstance(data, str) else data)
    return [(notice.page, notice.message) for notice in read_with_notices(content, use_ocr=False).notices]
