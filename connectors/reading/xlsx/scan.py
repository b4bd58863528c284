"""A pass over a workbook's XML that keeps none of it, before openpyxl makes an object of every cell."""

import zipfile
from contextlib import suppress
from functools import partial
from xml.parsers import expat

from openpyxl.utils import range_boundaries

from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.office import check_nodes

_LAST_COLUMN = 2**14
_LAST_ROW = 2**20
MOST_SPANNED = 500_000


class WorkbookScan:
    """Raises UnreadableFileError as soon as the workbook proves too large."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.has_formulas = False
        self.sheets = 0
        self.is_stale = False
        """Whether the writer left the calculating to Excel."""
        self._cells = 0
        self._elements = 0
        for name in archive.namelist():  # A sheet may have any name.
            parser = expat.ParserCreate()
            parser.StartElementHandler = partial(self._meet, name)
            with archive.open(name) as file, suppress(expat.ExpatError):  # A picture, or openpyxl will say so.
                parser.ParseFile(file)

    def _meet(self, part: str, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        check_nodes(self._elements)  # Entities can stand for more than the file shows.
        match tag.rpartition(":")[2]:
            case "mergeCell" | "hyperlink" if "ref" in attributes:  # Each cell of these becomes an object.
                left, top, right, bottom = range_boundaries(attributes["ref"].rpartition("!")[2])
                columns = (right or _LAST_COLUMN) - (left or 1)
                rows = (bottom or _LAST_ROW) - (top or 1)
                self._cells += (abs(columns) + 1) * (abs(rows) + 1)
                if self._cells > MOST_SPANNED:
                    raise UnreadableFileError(
                        Fault.TOO_LARGE, f"Merges and links span more than {MOST_SPANNED:,} cells."
                    )
            case "f" if not part.startswith("xl/charts/"):
                self.has_formulas = True
            case "sheet" if part == "xl/workbook.xml":
                self.sheets += 1
            case "calcPr":
                self.is_stale = attributes.get("fullCalcOnLoad") == "1"
