"""Runs a page's drawing instructions through pdfminer, and keeps what a reader would see."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

from pdfminer.encodingdb import EncodingDB
from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdfdevice import PDFTextDevice, PDFTextSeq
from pdfminer.pdffont import PDFFont, PDFSimpleFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import Matrix, PathSegment, Point, Rect, apply_matrix_pt, apply_matrix_rect

from connectors.reading.gaps import masked
from connectors.reading.pdf import legibility
from connectors.reading.pdf.annotations import field_values, struck_areas
from connectors.reading.pdf.areas import Area, Outline, corners
from connectors.reading.pdf.layers import Layers
from connectors.reading.pdf.marks import Box, Canvas, Glyph
from connectors.reading.pdf.masks import without_stray_masks
from connectors.reading.pdf.overlays import paint_overlays
from connectors.reading.pdf.painter import Device, GraphicsState, Painter
from connectors.reading.pdf.scene import Ink, Letter, Scene
from connectors.reading.runs import is_monospace
from connectors.reading.symbol_fonts import as_shown, is_symbol_font
from connectors.reading.visibility import is_tiny

_BOLD = ("bold", "black", "heavy", "demi", "cmbx", "sfbx", "-medi")
_UNPAINTED = (3, 7)  # Text rendering modes. OCR lays its text over the scan in these.
_SPARE_BULLET = 127  # An unused code of the Windows encoding, which viewers show as a bullet.
_THIN = 2.5
_SMALLEST_FRAME = 60
_MOST_CORNERS = 10
_SLANT = 5  # Degrees.
_SMALLEST_TYPE = 1.5  # For OCR's text and bitmap fonts, whose stated size says little.
_NARROWEST_TYPE = 0.5  # Points to the em, along the line.
_WATERMARK_SIZE = 24
_FIELD_SIZE = 10
_SAMPLES = ((0.2, 0.1), (0.8, 0.55))  # Where a letter is looked at: along its width, and up its size.


def draw(page: PDFPage, resources: PDFResourceManager, layers: Layers) -> Canvas:
    """Return a page's marks, turned so that most of its text is upright."""
    device = _Device(resources, layers)
    device.run(page)
    if turn := max(device.directions, key=device.directions.__getitem__, default=0):
        page.rotate = (page.rotate + turn) % 360
        device = _Device(resources, layers)
        device.run(page)
        page.rotate = (page.rotate - turn) % 360
    device.canvas.is_reframed = bool(turn) or tuple(page.cropbox) != tuple(page.mediabox)
    return device.canvas


class _DrawnLetter(NamedTuple):
    glyph: Glyph
    angle: int
    is_unpainted: bool
    letter: Letter
    is_off: bool
    """Whether it is on a layer that is switched off."""


class _Device(PDFTextDevice, Device):
    ctm: Matrix

    def __init__(self, resources: PDFResourceManager, layers: Layers) -> None:
        super().__init__(resources)
        self.directions = Counter[int]()
        self._layers = layers
        self._scene = Scene()
        self._written: list[_DrawnLetter] = []

    def run(self, page: PDFPage) -> None:
        self.painter = Painter(self.rsrcmgr, self, self._scene, self._layers, GraphicsState(Area(page.mediabox)))
        self.painter.process_page(page)
        fields = [(apply_matrix_rect(self._page_ctm, area), text) for area, text in field_values(page)]
        for area, _ in fields:
            self._write_field(area)
        paint_overlays(page, self._page_ctm, self.rsrcmgr, self._scene, self._layers)
        is_seen, is_at_picture = self._scene.look()
        count = len(self._written)
        self._keep_seen(is_seen[:count], is_at_picture[:count])
        canvas = self.canvas
        strikes = [self._box(apply_matrix_rect(self._page_ctm, area)) for area in struck_areas(page)]
        canvas.glyphs = [glyph for glyph in canvas.glyphs if not any(box.holds(*glyph.centre) for box in strikes)]
        shown = compress(fields, is_seen[count:])
        canvas.glyphs += [_filled(self._box(area), text, canvas.glyphs) for area, text in shown]
        canvas.glyphs = without_stray_masks(canvas.glyphs, Box(0, 0, canvas.width, canvas.height))
        canvas.has_hidden_text |= not all(is_seen[count:])

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        sheet = apply_matrix_rect(ctm, page.mediabox)
        left, bottom, right, top = sheet
        self.canvas = Canvas(right - left, top - bottom)
        self._page_ctm = ctm
        crop = apply_matrix_rect(ctm, page.cropbox)
        is_cropped = crop[0] < crop[2] and crop[1] < crop[3]  # Viewers pass over an empty crop.
        self._page = Area(sheet).within(Outline([corners(crop if is_cropped else sheet)]))
        self.painter.state = GraphicsState(self._page)

    def _write_field(self, area: Rect) -> None:
        left, bottom, right, top = area
        centre = (left + right) / 2, (bottom + top) / 2
        self._scene.count()
        self._scene.write(Letter((centre, centre), self._page, Ink(None, 0 if is_tiny(top - bottom) else 1)))

    def _keep_seen(self, is_seen: list[bool], is_at_picture: list[bool]) -> None:
        """Keep the letters that can be seen, and those that stand for a picture's."""
        letters = [
            (written, seen and not written.is_off, pictured and not written.is_off)
            for written, seen, pictured in zip(self._written, is_seen, is_at_picture, strict=True)
        ]
        at_picture = sum(pictured and not seen for _, seen, pictured in letters)
        in_sight = sum(seen for _, seen, _ in letters)
        # Some OCR paints its text and lays the scan over it. Then next to nothing else is on the page.
        is_scan = legibility.cover(self.canvas) > legibility.WHOLE_PAGE and at_picture > 4 * in_sight
        recognized = []
        for written, seen, pictured in letters:
            if seen:
                self._place(written.glyph, written.angle)
            elif written.is_unpainted or is_scan:
                recognized.append((written, pictured))
            else:
                self._mask(written)
        for written, pictured in recognized:
            if pictured:
                self._place(written.glyph, written.angle, is_unpainted=written.is_unpainted)
            else:
                self._mask(written)
        self.canvas.has_ocr_text = any(pictured for _, pictured in recognized)

    def _mask(self, written: _DrawnLetter) -> None:
        glyph = written.glyph
        self._leave_out(glyph)
        if min(written.angle, 360 - written.angle) <= _SLANT:
            self.canvas.glyphs.append(glyph._replace(text=masked(glyph.text), is_hidden=True))

    def _leave_out(self, glyph: Glyph) -> None:
        self.canvas.has_hidden_text |= bool(glyph.text.strip())

    def render_string(
        self, textstate: PDFTextState, seq: PDFTextSeq, ncs: PDFColorSpace, graphicstate: PDFGraphicState
    ) -> None:
        self._mode = textstate.render
        self._font_name = str(getattr(textstate.font, "fontname", "")).lower()
        self._is_bold = self._mode == 2 or any(name in self._font_name for name in _BOLD)
        self._is_symbol = is_symbol_font(self._font_name)
        self._is_code = is_monospace(self._font_name)
        self._inks = self.painter.text_inks()
        super().render_string(textstate, seq, ncs, graphicstate)

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: PDFColorSpace,
        graphicstate: PDFGraphicState,
    ) -> float:
        self._scene.count()
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, _, _ = matrix
        x, y = apply_matrix_pt(matrix, (0, rise))
        size = abs(fontsize) * math.hypot(c, d)
        width = abs(fontsize * scaling) * math.hypot(a, b)
        if isinstance(font, PDFType3Font) and size < _SMALLEST_TYPE:
            size = 10  # A bitmap font keeps its size in its glyphs.
            width = size
        left, right = sorted((x, x + advance * a))
        glyph = Glyph(self._text(font, cid), left, right, self.canvas.height - y, size, self._is_bold, self._is_code)
        is_unpainted = self._mode in _UNPAINTED
        is_too_small = size < _SMALLEST_TYPE if is_unpainted else is_tiny(size) or width < _NARROWEST_TYPE
        if is_too_small:
            self._leave_out(glyph)
            return advance
        heading = math.atan2(b * fontsize, a * fontsize)
        points = _samples((x, y), (advance * a, advance * b), heading, size)
        letter = Letter(points, self.painter.state.clip, *self._inks)
        self._write(_DrawnLetter(glyph, round(math.degrees(heading)) % 360, is_unpainted, letter, self.painter.is_off))
        return advance

    def _write(self, written: _DrawnLetter) -> None:
        self._written.append(written)
        self._scene.write(written.letter)

    def _text(self, font: PDFFont, cid: int) -> str:
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = ""
        if self._is_symbol:
            # With no map in the file, pdfminer takes these fonts for Latin ones.
            is_unmapped = isinstance(font, PDFSimpleFont) and not font.unicode_map
            if is_unmapped and text in {"", chr(cid), EncodingDB.std2unicode.get(cid)}:
                return as_shown(chr(cid), self._font_name)
            if text >= "\uf000":
                return as_shown(text, self._font_name)
        return text or ("•" if cid == _SPARE_BULLET and isinstance(font, PDFSimpleFont) else "\ufffd")

    def _place(self, glyph: Glyph, angle: int, *, is_unpainted: bool = False) -> None:
        direction = round(angle / 90) * 90
        is_slanted = abs(angle - direction) > _SLANT
        if is_slanted and glyph.size >= _WATERMARK_SIZE:
            return
        if not is_slanted:
            self.directions[direction % 360] += 1
        if (is_slanted or direction % 360) and not is_unpainted:
            self.canvas.turned.append(glyph)
        else:
            self.canvas.glyphs.append(glyph)

    def begin_figure(self, name: str, bbox: Any, matrix: Matrix) -> None:
        self._figure = self._box(apply_matrix_rect(self.ctm, (0, 0, 1, 1)))

    def render_image(self, name: str, stream: Any) -> None:
        self.canvas.pictures.append(self._figure)

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        starts = [at for at, segment in enumerate(path) if segment[0] == "m"]
        for start, end in pairwise([*starts, len(path)]):
            segments: Sequence[Any] = path[start:end]
            points = [apply_matrix_pt(self.ctm, (segments[0] if step[0] == "h" else step)[-2:]) for step in segments]
            box = self._around(points)
            is_curved = any(step[0] in "cvy" for step in segments)
            self.canvas.shapes += is_curved
            if 2 < box.width < 7 and abs(box.width - box.height) < 0.5:
                self.canvas.dots.append(box)
            if min(box.width, box.height) > _SMALLEST_FRAME and len(points) <= _MOST_CORNERS:
                self.canvas.frames.append(box)
            if stroke and not is_curved:
                self._add_rules([self._around(pair) for pair in pairwise(points)])
            elif fill and not is_curved:
                self._add_rules([box])

    def _add_rules(self, boxes: list[Box]) -> None:
        last = self._written[-1] if self._written else None
        if len(boxes) == 1 and last and not last.angle and _is_underscore(boxes[0], last.glyph):
            self._write(last._replace(glyph=last.glyph._replace(text="_", left=last.glyph.right, right=boxes[0].right)))
            return
        self.canvas.rules += [box for box in boxes if min(box.width, box.height) <= _THIN < max(box.width, box.height)]

    def _around(self, points: Sequence[Point]) -> Box:
        xs, ys = zip(*points, strict=True)
        return self._box((min(xs), min(ys), max(xs), max(ys)))

    def _box(self, area: tuple[float, float, float, float]) -> Box:
        return Box(area[0], self.canvas.height - area[3], area[2], self.canvas.height - area[1])


def _samples(origin: Point, advance: Point, heading: float, size: float) -> tuple[Point, Point]:
    up = -math.sin(heading) * size, math.cos(heading) * size
    low, high = (
        (origin[0] + along * advance[0] + above * up[0], origin[1] + along * advance[1] + above * up[1])
        for along, above in _SAMPLES
    )
    return low, high


def _filled(field: Box, text: str, glyphs: list[Glyph]) -> Glyph:
    """Set a field's value as one mark, on the line and in the type of the nearest text beside the field."""
    beside = (glyph for glyph in glyphs if field.top <= glyph.centre[1] <= field.bottom)
    label = min(beside, key=lambda glyph: abs(glyph.right - field.left), default=None)
    baseline, size = (label.baseline, label.size) if label else (field.top + _FIELD_SIZE, _FIELD_SIZE)
    inset = min(0.2 * size, field.width / 4)
    return Glyph(text, field.left + inset, field.right - inset, baseline, size)


def _is_underscore(rule: Box, last: Glyph) -> bool:
    """TeX draws one as a short line, and without it a name would fall into two words."""
    is_next = 0 <= rule.left - last.right < 0.2 * last.size and abs(rule.bottom - last.baseline) < 0.5
    return is_next and rule.height < 1 and 0.2 < rule.width / last.size < 0.6
