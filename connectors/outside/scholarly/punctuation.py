"""Where an id or a URL ends, within a sentence. Pure."""

_STOPS = ".,;:!?*_'\"’”。，"
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}


def without_tail(text: str) -> str:
    """Drop the punctuation of the sentence around an id or a URL. A bracket that it opened itself is its own."""
    while text and (text[-1] in _STOPS or _ends_in_unopened_bracket(text)):
        text = text[:-1]
    return text


def _ends_in_unopened_bracket(text: str) -> bool:
    closer = text[-1]
    return closer in _CLOSERS and text.count(closer) > text.count(_CLOSERS[closer])
