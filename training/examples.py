"""Builds what the model is trained on: for each labelled claim, the two texts that the grader would show it.

python -m training.examples FOLDER [FIELD...]    writes FOLDER/FIELD.jsonl, for the fields that are not there yet
"""

import json
import random
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from claims.extraction.base import Turn
from claims.extraction.context import Context
from grading.evidence.retrieval import Query
from grading.graders.local.premises import hypothesis, premise
from grading.graders.local.selection import BUDGET, written
from grading.graders.local.statements import EvidenceSentence
from training.claims import Library, TrainingClaim, labelled_claims, selector
from training.dataset import Example
from training.fields import field_names

_BUDGETS = (250, 350, 450, 600, BUDGET)
"""Short premises cost less, and what the model learns from them carries over."""
_DRILL_BUDGETS = (0, 150, 300)
"""With none, the premise is the evidence alone, as that of a short notice is."""
_SHARE_WITHOUT_EVIDENCE = 0.15
_SHARE_COPIED = 0.15
_WHOLE_NUMBER = re.compile(r"(?<=[ $£€])\d+(?= )")


def field_examples(name: str) -> Iterator[Example]:
    library = Library.of_field(name)
    for claim in labelled_claims(name):
        line = claim.id.rpartition(":")[0]
        budget = random.Random(line).choice(_DRILL_BUDGETS if name.startswith("drill-") else _BUDGETS)
        ranked = selector(claim.query, library.search(claim.query))
        pointed = [library.pointed_at(pointer) for pointer in claim.pointers]
        if not all(pointed):
            continue
        chosen = _with_evidence(ranked.choose(ranked.candidates, budget), pointed, budget)
        yield _example(claim, chosen)
        chance = random.Random(claim.id + claim.query.claim)
        if pointed and claim.label == "supported" and chance.random() < _SHARE_WITHOUT_EVIDENCE:
            gone = {statement.place for found in pointed for statement in found}
            rest = ranked.choose([statement for statement in ranked.candidates if statement.place not in gone], budget)
            yield _without_evidence(claim, [statement for statement in rest if statement.place not in gone], chance)
        if len(pointed) == 1 and claim.label == "supported" and chance.random() < _SHARE_COPIED:
            places = {statement.place for statement in pointed[0]}
            evidence = next(statement for statement in chosen if statement.place in places)
            yield from _copies(claim, evidence, chosen, chance)


def _with_evidence(
    chosen: list[EvidenceSentence], pointed: list[list[EvidenceSentence]], budget: int
) -> list[EvidenceSentence]:
    """The label holds only with its evidence, so that is put in wherever the search missed it."""
    places = {statement.place for statement in chosen}
    kept = {}
    for found in pointed:
        needed = next((statement for statement in found if statement.place in places), found[0])
        kept[needed.place] = needed
    for number, statement in enumerate(chosen):
        if (budget and number < 2) or len(written([*kept.values(), statement])) <= budget:
            kept.setdefault(statement.place, statement)
    return list(kept.values())


def _without_evidence(claim: TrainingClaim, rest: list[EvidenceSentence], chance: random.Random) -> Example:
    """Some have the claim in the conversation instead, which must not pass for evidence."""
    context = claim.query.context
    text = claim.query.claim
    echoes = (
        replace(context, before=text),
        replace(context, turns=(Turn("assistant", text), *context.turns[-1:])),
        replace(context, turns=(*context.turns[:-1], Turn("user", f"{text.rstrip('.')}, right?"))),
    )
    if len(text.split()) > 6 and chance.random() < 0.3:
        context = chance.choice(echoes)
    query = replace(claim.query, context=context)
    return _example(replace(claim, id=f"{claim.id}-", query=query, label="neither", kind="no-evidence"), rest)


def _copies(
    claim: TrainingClaim, evidence: EvidenceSentence, chosen: list[EvidenceSentence], chance: random.Random
) -> Iterator[Example]:
    """Yield the source's own sentence as a claim, and a twin with another number. Some follow a second copy."""
    if not evidence.text.endswith(".") or any(evidence.needs(other) for other in chosen):
        return
    section = evidence.evidence.section
    neighbours = [other.text for other in chosen if other is not evidence and other.evidence.section == section]
    context = chance.choice([Context(), *(Context(before=text) for text in neighbours[:3])])
    copy = replace(claim, id=f"{claim.id}=", query=Query(evidence.text, context), kind="copy")
    yield _example(copy, chosen)
    numbers = list(_WHOLE_NUMBER.finditer(evidence.text))
    if numbers:
        number = chance.choice(numbers)
        other = int(number[0]) + chance.choice((1, 2, 5, 10))
        changed = f"{evidence.text[: number.start()]}{other}{evidence.text[number.end() :]}"
        yield _example(replace(copy, id=f"{claim.id}~", query=Query(changed, context), label="contradicted"), chosen)


def _example(claim: TrainingClaim, chosen: Sequence[EvidenceSentence]) -> Example:
    query = claim.query
    return Example(claim.id, [claim.label], claim.kind, premise(chosen, query.context), hypothesis(query.claim, chosen))


def save(examples: Iterable[Example], path: Path) -> None:
    rows = [json.dumps(asdict(example), ensure_ascii=False) + "\n" for example in examples]
    path.write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for field_name in sys.argv[2:] or field_names():
        if not (folder / f"{field_name}.jsonl").exists():
            save(field_examples(field_name), folder / f"{field_name}.jsonl")
