"""Where an id or a URL ends, within a sentence. Pure."""

_STOPS = ".,;:!?*_'\"’”。，"
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}


def without_tail(text: str) -> str:
    """Drop the punctuation of the sentence around an id or a URL. A bracket that it opened itself is its own."""
    while text and (
        text[-1] in _STOPS or (text[-1] in _CLOSERS and text.count(text[-1]) > text.count(_CLOSERS[text[-1]]))
    ):
        text = text[:-1]
    return text
