"""Finding records by what a person types: an id, a verify code, or words of the question and the answer."""

import re
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import BinaryField, BooleanField, Exists, Func, OuterRef, Q, QuerySet, Value
from django.db.models.fields.json import KT

from attestations.models import Attestation
from attestations.records.codes import normalize
from claims.models import Text, Verification

_SHORT_ID = re.compile(r"(?:record )?([0-9a-f]{8})", re.IGNORECASE)
_WORD = re.compile(r"\w(?:\S*\w)?")
"""A word without the quotation marks and commas around it. Those inside it stay, as in 4.2 and don't."""
_APOSTROPHES = "'’"


class _ContainsWord(Func):
    """Whether a text, which is stored as bytes, holds a word. Only ASCII letters match in either case."""

    output_field = BooleanField()

    def __init__(self, word: str) -> None:
        super().__init__("utf8", Value(word.encode(), BinaryField()))

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "instr(lower(CAST(%(expressions)s AS TEXT))) > 0"
        return self.as_sql(compiler, connection, template=template, arg_joiner=" AS TEXT)), lower(CAST(")

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "strpos(lower(encode(%(expressions)s, 'escape'))) > 0"
        return self.as_sql(compiler, connection, template=template, arg_joiner=", 'escape')), lower(encode(")


def searched(rows: QuerySet[Verification], query: str) -> QuerySet[Verification]:
    if not query:
        return rows
    with suppress(ValueError):
        return rows.filter(pk=UUID(query))
    if found := Attestation.objects.filter(verify_code=normalize(query)).first():
        return rows.filter(pk=found.verification_id)
    if short_id := _SHORT_ID.fullmatch(query):
        by_id = rows.filter(pk__range=[UUID(short_id[1] + digit * 24) for digit in "0f"])
        if by_id.exists():
            return by_id
    return _with_words(rows, _WORD.findall(query) or query.split())


def _with_words(rows: QuerySet[Verification], words: list[str]) -> QuerySet[Verification]:
    said = Text.objects.filter(
        Q(commitment=OuterRef("response")) | Q(commitment=OuterRef("question")), verification=OuterRef("pk")
    )
    rows = rows.annotate(response=KT("request__response__commitment"), question=KT("request__question__commitment"))
    for word in dict.fromkeys(words):
        has_word = Q(*map(_ContainsWord, _spellings(word)), _connector=Q.OR)
        rows = rows.filter(Exists(said.filter(has_word)))
    return rows


def _spellings(word: str) -> list[str]:
    cases = [word] if word.isascii() else [word, word.lower(), word.capitalize(), word.upper()]
    spellings = []
    for case in cases:
        spellings += [re.sub(f"[{_APOSTROPHES}]", apostrophe, case) for apostrophe in _APOSTROPHES]
    return list(dict.fromkeys(spellings))
