"""What annotations paint over a page: redaction marks, boxes, highlights and stamps."""

from typing import Any

from pdfminer.pdfinterp import PDFResourceManager, PDFStackT
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, resolve1
from pdfminer.utils import Matrix, Rect, apply_matrix_rect, mult_matrix

from connectors.reading.pdf.annotations import marked_areas, markings
from connectors.reading.pdf.areas import Area
from connectors.reading.pdf.layers import Layers
from connectors.reading.pdf.painter import Device, GraphicsState, Painter, colour_of, form_matrix, numbers, share
from connectors.reading.pdf.scene import Blend, Ink, Paint, Scene


class _Overlay(Painter):
    """An annotation's own words are a comment, so only its shapes count."""

    def init_resources(self, resources: dict[object, object]) -> None:
        super().init_resources({kind: named for kind, named in resources.items() if kind != "Font"})

    def do_Tf(self, fontid: PDFStackT, fontsize: PDFStackT) -> None:  # noqa: N802
        pass

    def do_TJ(self, seq: PDFStackT) -> None:  # noqa: N802
        pass


def paint_overlays(page: PDFPage, ctm: Matrix, resources: PDFResourceManager, scene: Scene, layers: Layers) -> None:
    for kind, note in markings(page):
        if layers.hide(note.get("OC")):
            continue
        opacity = share(resolve1(note.get("CA")), 1)
        look = resolve1(dict_value(note.get("AP", {})).get("N"))
        if kind == "Redact":  # Until it is applied it shows only as a frame, but the text was meant to go.
            _fill(note, ctm, scene, Ink(None), Blend.NORMAL)
        elif kind == "Highlight":
            _fill(note, ctm, scene, Ink(colour_of(numbers(note.get("C"))), opacity), Blend.MULTIPLY)
        elif isinstance(look, PDFStream) and len(numbers(look.get("BBox"))) == 4:
            place = _rect(note["Rect"])
            state = GraphicsState(Area(apply_matrix_rect(ctm, place)), group_opacity=opacity)
            painter = _Overlay(resources, Device(resources), scene, layers, state)
            painter.render_contents(dict_value(look.get("Resources", {})), [look], mult_matrix(_fit(look, place), ctm))
        elif colour := colour_of(numbers(note.get({"Square": "IC", "FreeText": "C"}.get(kind, "")))):
            _fill(note, ctm, scene, Ink(colour, opacity), Blend.NORMAL)


def _fill(note: dict[str, Any], ctm: Matrix, scene: Scene, ink: Ink, blend: Blend) -> None:
    for area in marked_areas(note):
        scene.count()
        scene.paint(Paint(Area(apply_matrix_rect(ctm, area)), ink, blend))


def _fit(look: PDFStream, place: Rect) -> Matrix:
    """Return what stretches an annotation's drawing over its place."""
    matrix = form_matrix(look)
    left, bottom, right, top = apply_matrix_rect(matrix, _rect(look["BBox"]))
    across = (place[2] - place[0]) / (right - left or 1)
    up = (place[3] - place[1]) / (top - bottom or 1)
    return mult_matrix(matrix, (across, 0, 0, up, place[0] - left * across, place[1] - bottom * up))


def _rect(array: object) -> Rect:
    x0, y0, x1, y1 = numbers(array)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
