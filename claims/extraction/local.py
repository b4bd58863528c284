"""The extractor that needs no model. Each segment of the response is a claim."""

from claims.extraction.base import Answer, ExtractedClaim
from claims.extraction.kinds import type_of
from claims.extraction.segments import read_segments
from claims.taxonomy import Taxonomy
from truthlock.core.agents import AgentCard

VERSION = "2"
"""Raise it with any change to this package that can alter the claims of an answer."""


class LocalExtractor:
    card = AgentCard(name="local-extractor", kind="local", version=VERSION)

    def extract(self, answer: Answer, taxonomy: Taxonomy) -> list[ExtractedClaim]:
        return [
            ExtractedClaim(segment.text, segment.start, segment.end, type_of(segment.text, answer.user_words, taxonomy))
            for segment in read_segments(answer.response)
        ]
