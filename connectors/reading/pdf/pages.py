"""One page's marks into its lines, its ruled tables and its charts."""

from dataclasses import dataclass, replace

from connectors.reading.pdf.charts import take_charts
from connectors.reading.pdf.leaders import without_leaders
from connectors.reading.pdf.lines import Line, lines_of, spans_of, turned_text, with_bullets, without_struck_out
from connectors.reading.pdf.marks import Canvas
from connectors.reading.pdf.ruled import Grid, take_grids


@dataclass(slots=True)
class PdfPage:
    number: int
    height: float
    lines: list[Line]
    grids: list[Grid]
    turned: str
    charts: list[str]
    """The words of each."""

    @classmethod
    def of(cls, canvas: Canvas, number: int) -> "PdfPage":
        canvas = replace(canvas)  # The steps below take from it.
        has_spaces = sum(glyph.text == " " for glyph in canvas.glyphs) > 0.04 * len(canvas.glyphs)
        canvas.glyphs = without_leaders(without_struck_out(canvas.glyphs, canvas.rules), has_spaces=has_spaces)
        charts = []
        if canvas.rules:
            for glyphs in take_charts(canvas, spans_of(canvas.glyphs, has_spaces=has_spaces)):
                lines = lines_of(spans_of(glyphs, has_spaces=has_spaces), number)
                charts.append("\n".join(line.text for line in lines))
        grids = take_grids(canvas, number, has_spaces=has_spaces)
        spans = with_bullets(spans_of(canvas.glyphs, has_spaces=has_spaces), canvas.dots)
        return cls(number, canvas.height, lines_of(spans, number), grids, turned_text(canvas.turned).strip(), charts)

    @property
    def text(self) -> str:
        in_cells = [line for grid in self.grids for line in grid.lines]
        return " ".join(line.text for line in self.lines + in_cells)
