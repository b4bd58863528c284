"""Evidence that the model cannot read. It may be what overrules a claim, so it is never just passed over."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grading.case import Evidence
from grading.exactness import Identifier, Match, agreement, find_values
from grading.exactness.vocabulary import FILLER
from grading.local.statements import Statement
from truthlock.core.reasons import Reason
from truthlock.core.text import terms, words


@dataclass(frozen=True)
class Unread:
    evidence: Evidence
    reason: Reason
    suspect: bool
    """Whether code can see that it may be about the claim, and cannot see that it agrees."""

    @property
    def explanation(self) -> str:
        why = "is not in English" if self.reason is Reason.UNSUPPORTED_LANGUAGE else "has a sentence that is too long"
        name = self.evidence.title[:100] or self.evidence.source
        return f"“{name}” may bear on this, but it {why}, so the local grader cannot read it."


def foreign_documents(
    claim: str, stated: Iterable[Statement], is_read: Callable[[Statement], bool]
) -> Iterator[Unread]:
    """Yield those that are nearly all in another language. One that is in two is taken to say the same in both."""
    documents = defaultdict(list)
    for each in stated:
        documents[each.evidence.source, each.evidence.document].append(each)
    for document in documents.values():
        unread = [each for each in document if not is_read(each)]
        if _length(unread) >= 0.8 * _length(document):
            yield Unread(unread[0].evidence, Reason.UNSUPPORTED_LANGUAGE, _is_suspect(claim, unread))


def overlong_sentences(claim: str, stated: Iterable[Statement], fits: Callable[[str], bool]) -> Iterator[Unread]:
    """Yield those that have most of the claim's words."""
    claimed = _telling(claim)
    for each in stated:
        if 2 * len(claimed & (each.terms | each.setting)) > len(claimed) and not fits(each.text):
            yield Unread(each.evidence, Reason.CLAIM_TOO_LONG, suspect=True)


def _is_suspect(claim: str, unread: Sequence[Statement]) -> bool:
    """Names and figures are the same in most languages."""
    theirs = [value for each in unread for value in find_values(each.text)]
    matches = [
        [match for other in theirs if (match := agreement(value, other)) is not None]
        for value in find_values(claim)
        if not isinstance(value, Identifier)
    ]
    if matches and all(each and min(each) >= Match.DERIVED for each in matches):
        return False
    return any(matches) or any(_telling(claim) & (each.terms | each.setting) for each in unread)


def _telling(text: str) -> frozenset[str]:
    return frozenset(terms(" ".join(word for word in words(text) if word not in FILLER)))


def _length(stated: Iterable[Statement]) -> int:
    return sum(len(each.text) for each in stated)
