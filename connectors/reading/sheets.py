"""What the sheets of every kind of workbook have in common."""

import re

from connectors.reading.blocks import Block, Heading
from connectors.reading.characters import one_line
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.grid import GridRow
from connectors.reading.tables import sheet_blocks

_LONGEST_NAME = 31  # As in Excel.
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|blad|planilha) ?\d*", re.I)


def titled_blocks(title: str, grid: list[GridRow], *, is_first: bool) -> list[Block]:
    """Put a sheet's name over its tables. A name such as "Sheet2" serves only to end the sheet before it."""
    if not grid:
        return []
    heading = [] if is_first and _UNNAMED.fullmatch(title) else [Heading(title, 1)]
    return [*heading, *sheet_blocks(grid)]


def on_sheet(title: str) -> str:
    return f"on the sheet “{one_line(title)[:_LONGEST_NAME]}”"


def uncalculated(title: str, cell: str) -> UnreadableFileError:
    return UnreadableFileError(
        Fault.UNCALCULATED,
        f"The formula in {title}!{cell} has no saved result; "
        "open the workbook in a spreadsheet program and save it again.",
    )
