"""Whether an answer addresses its question at all. It cannot tell an answer to a neighbouring question."""

from claims.extraction.base import Answer
from claims.extraction.context import shortened
from claims.extraction.kinds import is_yes_or_no
from claims.extraction.segments import read_segments
from connectors.inference.embedder import Embedder
from truthlock.core.text import terms

_LEAST_LIKENESS = 0.15
_FEWEST_TERMS = 3
"""A question with fewer, such as "What should I know?", has no subject to stray from."""
_FEWEST_WORDS = 6
"""A shorter answer, such as "Twice a year.", takes its subject from the question."""
_MOST_SEGMENTS = 12


def is_off_topic(answer: Answer, embedder: Embedder) -> bool:
    question = shortened(answer.question)
    is_terse = len(answer.response.split()) < _FEWEST_WORDS or is_yes_or_no(answer.response)
    if len(terms(question)) < _FEWEST_TERMS or is_terse:
        return False
    earlier = [shortened(turn.content) for turn in answer.history[-2:]]
    asked = [question, " ".join([*earlier, question])]
    said = [segment.text for segment in read_segments(answer.response)[:_MOST_SEGMENTS]]
    return bool((embedder.embed(asked) @ embedder.embed([" ".join(said), *said]).T).max() < _LEAST_LIKENESS)
