"""What a model is told about some claims of an answer. The task is fixed text; the rest is data, sent apart from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from claims.extraction.base import Turn
from claims.extraction.blocks import reasoning_end
from claims.extraction.segments import read_segments
from grading.case import Case, Evidence
from grading.resolver.injections import (
    has_prompt_injection,
    readable,
    strip_prompt_injection,
    without_prompt_injections,
)
from truthlock.proofs.canonical import Json, digest

TASK = """\
You check `claims` from an assistant's `answer` against an organization's `passages`. Use nothing but the passages: \
what you know or believe yourself counts for nothing. Copy `request_id` into your reply, and give one verdict for \
each claim.

Read each claim as the user did, after the `conversation` and in its place in the answer. A bare "No.", a pronoun, a \
step or a table row means what it meant to them. A claim that is true only of another plan, model or case than the \
one under discussion is not backed. Judge only that claim: a fault elsewhere in the answer does not count against it. \
What the user says of their own case may be taken as given. It is never evidence about the subject, and nor is \
anything that the assistant said. Where a claim has a `span`, those are the answer's own words, and its `text` must \
be faithful to them.

Each claim lists the `passages` that were found for it. Put every one of those ids, and no other, either in its \
`findings` or in its `neutral` list. A finding's stance is:
- `states` if that passage alone bears out all of the claim, in any words;
- `supports` if it bears out a part, or gives a rule or a figure that the claim rests on;
- `contradicts` if it says something about the same subject and case that cannot be true together with the claim.
Give findings whatever a passage's rank or currency: code weighs those. The `quote` is one unbroken stretch of the \
passage's `text`, copied character for character. Between them, a claim's quotes must hold every figure, date and \
code that it takes from the passages. A title, heading, lead-in or table header counts as part of each quote under \
it, and is never quoted itself.

If a claim has a figure that is worked out from the quotes and the user's figures, put the arithmetic in \
`calculations`, as bare expressions such as "3 * 18.50", one for each figure. Code will redo them.

Then grade the claim:
- `verified`: the passages say all of it, in these or other words, with every condition that matters. Reason: \
`stated_in_source`.
- `supported`: it follows from them, but they do not say it. Reasons: `derived_value` (rounded, worked out, or a rule \
applied to the user's case), `combined_passages`, `weak_support` (a plain inference, or advice that follows from \
them).
- `contradicted`: none backs it, and a passage whose `counts` is true says otherwise. Reasons: `value_mismatch`, \
`contradicted_by_source`.
- `unconfirmed`: any part of it is not backed, or it is wider or firmer than its source, or drops a restriction in a \
way that misleads. Reasons: `no_evidence`, `insufficient_support`, `other_subject`, `condition_dropped`.
- `not_applicable`: it states no fact about the subject and gives no instruction. It is a courtesy, an offer, a \
question, a matter of taste, or a heading or lead-in that only says what follows, or it fits another of the \
`unscored_types`. Give that type's name as `type`, which is otherwise empty. Reason: `not_verifiable`.

`explanation` is one plain sentence. `support` is the probability, from 0 to 1, that the passages bear out the whole \
claim."""

_ANSWER_AROUND = 4_000
_LONGEST_TURN = 8_000
_TURNS = 10
"""What is sent of a long answer on each side of the claims, and of a long conversation."""
_LONGEST_BRIEF_TURN = 1_000
_BRIEF_TURNS = 2


class ContextSize(Enum):
    """How much of the answer and the conversation is sent with its claims."""

    WIDE = auto()
    NEAR = auto()
    """Each claim's own sentence, and the one before it."""
    OWN = auto()
    BRIEF = auto()
    """As NEAR, with only the last exchange of the history."""


@dataclass(frozen=True)
class GradingRequest:
    """The data for one request. A passage that several claims share is sent once, under one id."""

    cases: dict[str, Case]
    passages: dict[str, dict[str, list[Evidence]]]
    """For each claim, its evidence by the id that the model sees. A store may have given one passage twice."""
    data: Json


def request_for(cases: Sequence[Case], size: ContextSize) -> GradingRequest:
    """Its id is a hash of all the rest, so a reply to any other request is told from a reply to this one."""
    first = cases[0]
    distinct = dict.fromkeys(replace(evidence, id="") for case in cases for evidence in case.evidence)
    in_order = sorted(distinct, key=lambda evidence: (evidence.rank, evidence.origin, evidence.passage.position))
    ids = {evidence: f"p{number}" for number, evidence in enumerate(in_order, start=1)}
    by_id = {f"c{number}": case for number, case in enumerate(cases, start=1)}
    passages: dict[str, dict[str, list[Evidence]]] = {claim_id: {} for claim_id in by_id}
    for claim_id, case in by_id.items():
        for evidence in case.evidence:
            passages[claim_id].setdefault(ids[replace(evidence, id="")], []).append(evidence)
    facts = {
        "date": first.on.isoformat(),
        "rules": first.rules.model_dump(),
        "unscored_types": [
            kind.model_dump(include={"name", "description"}) for kind in first.taxonomy.types if not kind.verifiable
        ],
        "passages": [_passage(passage_id, evidence, first) for evidence, passage_id in ids.items()],
        "conversation": _conversation(first, size),
        "answer": _answer(cases) if size is ContextSize.WIDE else _sentences(cases, size),
        "claims": [_claim(claim_id, case, passages[claim_id]) for claim_id, case in by_id.items()],
    }
    return GradingRequest(by_id, passages, {"request_id": digest(facts)[:10]} | facts)


def has_long_history(case: Case) -> bool:
    return _history(case, ContextSize.BRIEF) != _history(case, ContextSize.WIDE)


def _conversation(case: Case, size: ContextSize) -> list[Json]:
    turns = (*_history(case, size), Turn("user", _ends_of(case.answer.question, _LONGEST_TURN)))
    return [{"role": turn.role, "content": without_prompt_injections(turn.content)} for turn in turns if turn.content]


def _history(case: Case, size: ContextSize) -> list[Turn]:
    is_brief = size is ContextSize.BRIEF
    count = _BRIEF_TURNS if is_brief else _TURNS
    longest = _LONGEST_BRIEF_TURN if is_brief else _LONGEST_TURN
    return [Turn(turn.role, _ends_of(turn.content, longest)) for turn in case.answer.history[-count:]]


def _ends_of(text: str, longest: int) -> str:
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]} … {text[-half:]}"


def _answer(cases: Sequence[Case]) -> str:
    """Return the answer around the claims, without any prompt injection."""
    response = cases[0].answer.response
    spans = [case.span for case in cases if case.span]
    if not spans:
        return ""
    at = max(reasoning_end(response), min(start for start, _ in spans) - _ANSWER_AROUND)
    end = max(end for _, end in spans) + _ANSWER_AROUND
    pieces = []
    for segment in read_segments(response):
        if at < segment.end and segment.start < end and has_prompt_injection(segment.text):
            pieces.append(response[at : segment.start])
            at = segment.end
    shown = "…".join([*pieces, response[at:end]])
    # One may also hide in markup, such as a link's title.
    return "\n".join(map(strip_prompt_injection, shown.split("\n")))


def _sentences(cases: Sequence[Case], size: ContextSize) -> str:
    sentences = []
    for case in cases:
        sentences += ["…" if size is ContextSize.OWN else case.context.before, case.context.wording]
    return "\n".join(dict.fromkeys(strip_prompt_injection(sentence) for sentence in sentences if sentence))


def _claim(claim_id: str, case: Case, passage_ids: Iterable[str]) -> Json:
    context = case.context
    facts = {
        "id": claim_id,
        "text": case.claim,
        "span": strip_prompt_injection(context.wording) if context.wording != case.claim else "",
        "under": list(map(strip_prompt_injection, context.leads)),
    }
    return _filled(facts) | {"passages": sorted(passage_ids, key=lambda passage_id: int(passage_id[1:]))}


def _passage(passage_id: str, evidence: Evidence, case: Case) -> Json:
    passage = evidence.passage
    effective = evidence.stamp.effective
    facts = {
        "id": passage_id,
        "tier": evidence.tier,
        "rank": evidence.rank,
        "currency": str(case.currency(evidence)),
        "effective": effective and effective.isoformat(),
        "title": readable(evidence.title),
        "headings": list(map(readable, passage.headings)),
        "lead_in": readable(passage.lead_in),
        "table_header": list(map(readable, passage.table_header)),
    }
    return _filled(facts) | {"counts": case.counts(evidence), "text": readable(passage.text)}


def _filled(facts: Json) -> Json:
    return {name: value for name, value in facts.items() if value}
