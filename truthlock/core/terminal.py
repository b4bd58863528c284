"""Users' text on a terminal."""


def printable(text: str) -> str:
    """Replace control characters, which could move the cursor and redraw what a grade appears to be."""
    return "".join(character if character.isprintable() else " " for character in text)
