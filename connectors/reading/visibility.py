"""What a reader can make out, the same for every format."""

import re

Colour = tuple[float, float, float]
"""Red, green and blue, from 0 to 1. None stands for a colour that cannot be told, such as a picture's."""

WHITE: Colour = (1.0, 1.0, 1.0)
BLACK: Colour = (0.0, 0.0, 0.0)

FAINTEST = 0.06
"""How far type must differ from its background, in red, green or blue. #F0F0F0 on white falls just short."""
LARGE_PICTURE = 0.1
"""The share of a page from which a picture is reported as unread."""

_TINY = 2.05  # Points: 2, and what rounding adds to it.
_PAGE_PIXELS = 794 * 1123  # A4 on a screen.
_HEX = re.compile(r"[0-9a-f]{6}", re.I)


def is_tiny(points: float) -> bool:
    return points < _TINY


def blends_in(ink: Colour | None, ground: Colour | None, opacity: float = 1) -> bool:
    """Say whether type is lost against its background. Colours that cannot be told are taken to differ."""
    contrast = max(abs(one - other) for one, other in zip(ink, ground, strict=True)) if ink and ground else 1
    return contrast * opacity < FAINTEST


def is_large_picture(width: float, height: float) -> bool:
    """Judge a picture that is measured in pixels."""
    return width * height >= LARGE_PICTURE * _PAGE_PIXELS


def from_hex(digits: str) -> Colour | None:
    if not _HEX.fullmatch(digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255
