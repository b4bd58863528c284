"""The part of drawing that pdfminer passes over: clipping, opacity, blending and layers. It fills a Scene."""

# pdfminer finds these methods by the names of the operators.
# ruff: noqa: N802

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfinterp import LITERAL_FORM, PDFPageInterpreter, PDFResourceManager, PDFStackT
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import MATRIX_IDENTITY, Matrix, Point, apply_matrix_pt, mult_matrix

from connectors.reading.errors import damaged
from connectors.reading.pdf.areas import Area, Outline, corners, flattened, stroked
from connectors.reading.pdf.layers import Layers
from connectors.reading.pdf.scene import NO_INK, Blend, Ink, Paint, Scene
from connectors.reading.pdf.streams import is_solid_mask
from connectors.reading.visibility import Colour

_BLENDS = {"Normal": Blend.NORMAL, "Compatible": Blend.NORMAL, "Multiply": Blend.MULTIPLY, "Darken": Blend.MULTIPLY}
_UNKNOWN_COLOUR_SPACES = frozenset({"Separation", "DeviceN", "Indexed", "Lab", "Pattern"})
# Text rendering modes.
_FILLED = (0, 2, 4, 6)
_STROKED = (1, 2, 5, 6)
_CLIPPING = (4, 5, 6, 7)
_BROAD_PEN = 3  # Points. A finer line neither hides a letter nor is its background.


@dataclass(frozen=True, slots=True)
class GraphicsState:
    clip: Area
    fill_opacity: float = 1
    stroke_opacity: float = 1
    blend: Blend = Blend.NORMAL
    is_masked: bool = False
    pen: float = 1
    group_opacity: float = 1
    group_blend: Blend = Blend.NORMAL
    """These two come from the transparency groups around the drawing, and nothing inside a group can undo them."""
    is_text_clip: bool = False

    @property
    def mixing(self) -> Blend:
        if self.is_masked or self.is_text_clip:
            return Blend.UNKNOWN
        return self.blend if self.group_blend is Blend.NORMAL else self.group_blend

    def in_group(self) -> "GraphicsState":
        opacity = self.group_opacity * self.fill_opacity
        return GraphicsState(self.clip, pen=self.pen, group_opacity=opacity, group_blend=self.mixing)


class Device(PDFDevice):
    """By itself it keeps nothing."""

    painter: "Painter"
    """The one that is showing text."""


class Painter(PDFPageInterpreter):
    device: Device

    def __init__(
        self, resources: PDFResourceManager, device: Device, scene: Scene, layers: Layers, state: GraphicsState
    ):
        super().__init__(resources, device)
        self.state = state
        self._scene = scene
        self._layers = layers
        self._saved: list[GraphicsState] = []
        self._is_off = [False]
        """For the page, and then each marked section that is open."""
        self._clip_rule: bool | None = None
        """Whether the path that is being built clips by the even-odd rule, if it clips."""
        self._caller: Painter | None = None

    def text_inks(self) -> tuple[Ink, Ink]:
        mode = self.textstate.render
        return self._fill() if mode in _FILLED else NO_INK, self._stroke() if mode in _STROKED else NO_INK

    @property
    def is_off(self) -> bool:
        return self._is_off[-1]

    # Forms and pictures.

    def dup(self) -> "Painter":
        form = type(self)(self.rsrcmgr, self.device, self._scene, self._layers, self.state)
        form._caller = self
        form._is_off = [self.is_off]
        return form

    def init_state(self, ctm: Matrix) -> None:
        super().init_state(ctm)
        if self._caller:  # A form starts with its caller's colours; pdfminer would start it in black.
            self.graphicstate = self._caller.graphicstate.copy()
            self.textstate.render = self._caller.textstate.render

    def do_Do(self, xobjid_arg: PDFStackT) -> None:
        xobject = resolve1(self.xobjmap.get(literal_name(xobjid_arg)))
        if not isinstance(xobject, PDFStream):
            return
        before = self.state
        self._is_off.append(self.is_off or self._layers.hide(xobject.get("OC")))
        if xobject.get("Subtype") is LITERAL_FORM and "BBox" in xobject:
            self._scene.count()
            outline = _placed([corners(numbers(xobject["BBox"]))], mult_matrix(form_matrix(xobject), self.ctm))
            state = before.in_group() if "Group" in xobject else before
            self.state = replace(state, clip=state.clip.within(outline))
        elif "Width" in xobject:
            self._picture(xobject)
        super().do_Do(xobjid_arg)
        self._is_off.pop()
        self.state = before
        self.device.set_ctm(self.ctm)  # pdfminer leaves the form's in place.

    def do_EI(self, obj: PDFStackT) -> None:
        if isinstance(obj, PDFStream):
            self._picture(obj)
        super().do_EI(obj)

    def _picture(self, picture: PDFStream) -> None:
        self._scene.count()
        has_holes = any(resolve1(picture.get(key)) for key in ("ImageMask", "IM", "Mask", "SMaskInData"))
        mask = resolve1(picture.get("SMask"))
        is_solid = not has_holes and (mask is None or is_solid_mask(mask))
        area = self.state.clip.within(_placed([corners((0, 0, 1, 1))], self.ctm))
        ink = Ink(None, self._fill().opacity)
        self._scene.paint(Paint(area, ink, self.state.mixing if is_solid else Blend.UNKNOWN, is_picture=True))

    # The graphics state.

    def do_q(self) -> None:
        super().do_q()
        self._saved.append(self.state)

    def do_Q(self) -> None:
        super().do_Q()
        if self._saved:
            self.state = self._saved.pop()

    def do_w(self, linewidth: PDFStackT) -> None:
        if isinstance(linewidth, int | float):
            self.state = replace(self.state, pen=linewidth)

    def do_gs(self, name: PDFStackT) -> None:
        settings = {key: resolve1(value) for key, value in dict_value(self._named("ExtGState", name) or {}).items()}
        state = self.state
        mode = settings.get("BM")
        mode = resolve1(mode[0]) if isinstance(mode, list) and mode else mode
        self.state = replace(
            state,
            fill_opacity=share(settings.get("ca"), state.fill_opacity),
            stroke_opacity=share(settings.get("CA"), state.stroke_opacity),
            blend=_BLENDS.get(literal_name(mode), Blend.UNKNOWN) if mode else state.blend,
            is_masked=isinstance(settings["SMask"], dict) if "SMask" in settings else state.is_masked,
        )
        self.do_w(settings.get("LW", state.pen))

    def do_cs(self, name: PDFStackT) -> None:
        super().do_cs(name)
        self.graphicstate.ncolor = 0  # A new colour space starts in black.

    def _named(self, kind: str, name: PDFStackT) -> Any:
        return dict_value(dict_value(self.resources or {}).get(kind, {})).get(literal_name(name))

    def _fill(self) -> Ink:
        return self._ink(self.graphicstate.ncolor, self.graphicstate.ncs, self.state.fill_opacity)

    def _stroke(self) -> Ink:
        return self._ink(self.graphicstate.scolor, self.graphicstate.scs, self.state.stroke_opacity)

    def _ink(self, value: object, space: PDFColorSpace, opacity: float) -> Ink:
        colour = None if space.name in _UNKNOWN_COLOUR_SPACES else colour_of(value)
        return NO_INK if self.is_off else Ink(colour, opacity * self.state.group_opacity)

    # Layers.

    def do_BMC(self, tag: PDFStackT) -> None:
        self._is_off.append(self.is_off)

    def do_BDC(self, tag: PDFStackT, props: PDFStackT) -> None:
        is_hidden = literal_name(tag) == "OC" and self._layers.hide(self._named("Properties", props))
        self._is_off.append(self.is_off or is_hidden)

    def do_EMC(self) -> None:
        if len(self._is_off) > 1:
            self._is_off.pop()

    # Text.

    def do_Tf(self, fontid: PDFStackT, fontsize: PDFStackT) -> None:
        """Select a font. For one that is missing pdfminer makes one up, and with it the text."""
        if literal_name(fontid) not in self.fontmap:
            raise damaged("PDF")
        super().do_Tf(fontid, fontsize)

    def do_TJ(self, seq: PDFStackT) -> None:
        self.device.painter = self
        super().do_TJ(seq)
        if self.textstate.render in _CLIPPING:
            self.state = replace(self.state, is_text_clip=True)

    # Paths. pdfminer turns the other painting operators into these.

    def do_W(self) -> None:
        self._clip_rule = False

    def do_W_a(self) -> None:
        self._clip_rule = True

    def do_n(self) -> None:
        self._end_path()

    def do_S(self) -> None:
        self._end_path(stroke=True)

    def do_f(self) -> None:
        self._end_path(fill=True)

    def do_F(self) -> None:
        self._end_path(fill=True)

    def do_f_a(self) -> None:
        self._end_path(fill=True, is_even_odd=True)

    def do_B(self) -> None:
        self._end_path(stroke=True, fill=True)

    def do_B_a(self) -> None:
        self._end_path(stroke=True, fill=True, is_even_odd=True)

    def do_sh(self, name: object) -> None:
        self._scene.count()
        self._scene.paint(Paint(self.state.clip, Ink(None, self._fill().opacity), Blend.UNKNOWN))

    def _end_path(self, *, stroke: bool = False, fill: bool = False, is_even_odd: bool = False) -> None:
        rings = flattened(self.curpath)
        for ring in rings:
            self._scene.count(len(ring))
        if stroke or fill:
            self.device.paint_path(self.graphicstate, stroke, fill, is_even_odd, self.curpath)
        if rings and fill:
            self._paint(_placed(rings, self.ctm, is_even_odd), self._fill(), self.graphicstate.ncs.name != "Pattern")
        if rings and stroke:
            self._paint_line(rings)
        if rings and self._clip_rule is not None:
            self.state = replace(self.state, clip=self.state.clip.within(_placed(rings, self.ctm, self._clip_rule)))
        self.curpath = []
        self._clip_rule = None

    def _paint_line(self, rings: list[list[Point]]) -> None:
        a, b, c, d, _, _ = self.ctm
        is_broad = self.state.pen * math.sqrt(abs(a * d - b * c)) > _BROAD_PEN
        if is_broad and (bands := list(stroked(rings, self.state.pen))):
            dashes, _ = self.graphicstate.dash or ([], 0)
            is_solid = not dashes and self.graphicstate.scs.name != "Pattern"
            self._paint(_placed(bands, self.ctm), self._stroke(), is_solid)

    def _paint(self, outline: Outline, ink: Ink, is_solid: bool) -> None:
        blend = self.state.mixing if is_solid else Blend.UNKNOWN
        self._scene.paint(Paint(self.state.clip.within(outline), ink, blend))


def _placed(rings: Iterable[Sequence[Point]], matrix: Matrix, is_even_odd: bool = False) -> Outline:
    return Outline([[apply_matrix_pt(matrix, point) for point in ring] for ring in rings], is_even_odd)


def numbers(array: object) -> list[float]:
    return [number for number in map(resolve1, list_value(array or [])) if isinstance(number, int | float)]


def form_matrix(form: PDFStream) -> Matrix:
    a, b, c, d, e, f = numbers(form.get("Matrix")) or MATRIX_IDENTITY
    return a, b, c, d, e, f


def share(value: object, default: float) -> float:
    return min(max(value, 0), 1) if isinstance(value, int | float) else default


def colour_of(value: object) -> Colour | None:
    parts = value if isinstance(value, tuple | list) else [value]
    match [share(part, 0) for part in parts]:
        case [grey]:
            return grey, grey, grey
        case [red, green, blue]:
            return red, green, blue
        case [cyan, magenta, yellow, black]:
            return (1 - cyan) * (1 - black), (1 - magenta) * (1 - black), (1 - yellow) * (1 - black)
    return None
