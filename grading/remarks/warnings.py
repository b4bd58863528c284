"""The warnings that a source attaches to a procedure, and whether an answer conveys them. Pure but for the embedder."""

import re
from collections.abc import Iterator, Sequence

from claims.extraction.kinds import is_command
from claims.extraction.segments import read_segments
from connectors.inference.embedder import Embedder
from connectors.passages import Passage
from truthlock.core.text import sentence_spans

REACH = 10
"""How many passages from a step its warning may stand."""

_LEAST_LIKENESS = 0.45
_SIGNAL = "warning|caution|danger|important|attention"
_LABEL = re.compile(
    rf"\W*(?:(?i:(?:safety )?(?:{_SIGNAL})(?:\s*[:!.\]–—-]|$))|(?:{_SIGNAL.upper()}|NOTICE)\b)\W*"
    rf"|\W*⚠\W*|!!! (?:{_SIGNAL})\W*"
)
"""The signal words of safety notices, as manuals and Markdown's dialects set them."""
_PROHIBITION = re.compile(r"(?:\d+[.)] )?(?:never|do not|don['’]t)\b", re.I)
_STEP = re.compile(r"\d{1,2}[.)] ")


def gives_steps(response: str) -> bool:
    numbered = sum(bool(_STEP.match(line.lstrip(" *"))) for line in response.splitlines())
    return max(numbered, sum(is_command(segment.text) for segment in read_segments(response))) > 1


def left_out(step: Passage, near: Sequence[Passage], response: str, embedder: Embedder) -> Iterator[str]:
    """Yield each warning in the step's section of which the response conveys no sentence."""
    section = [passage for passage in near if _governs(passage, step)]
    steps = [passage.text for passage in section if _STEP.match(passage.text) or is_command(passage.text)]
    if step.text not in steps or len(steps) < 2:
        return
    said = [segment.text for segment in read_segments(response)]
    yield from (warning for warning in _warnings(section) if not _is_conveyed(warning, said, embedder))


def _governs(passage: Passage, step: Passage) -> bool:
    """A subsection that is headed "Warning" holds for the subsections beside it."""
    own = _section(passage)
    steps = _section(step)
    return own == steps or (own != passage.headings and own == steps[:-1])


def _section(passage: Passage) -> tuple[str, ...]:
    return tuple(heading for heading in passage.headings if not _LABEL.fullmatch(heading))


def _warnings(section: Sequence[Passage]) -> Iterator[str]:
    """A source marks one by a label before it or above it, or words it as a prohibition."""
    is_announced = False
    for before, passage in zip([None, *section], section, strict=False):
        text = passage.text
        opens_box = passage.headings != _section(passage) and (not before or before.headings != passage.headings)
        starts = (start for start, _ in sentence_spans(text))
        marked = next((at for at in starts if _LABEL.match(text, at) or _PROHIBITION.match(text, at)), None)
        if _LABEL.fullmatch(text):
            is_announced = True
            continue
        if is_announced or opens_box:
            yield text
        elif marked is not None:
            yield text[marked:]
        is_announced = False


def _is_conveyed(warning: str, said: list[str], embedder: Embedder) -> bool:
    text = _LABEL.sub("", warning, 1)
    parts = list(dict.fromkeys([text, *(text[start:end] for start, end in sentence_spans(text))]))
    return bool((embedder.embed(parts) @ embedder.embed(said).T).max() >= _LEAST_LIKENESS)
