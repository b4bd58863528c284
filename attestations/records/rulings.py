"""What a reviewer's ruling does to a claim's leaf, at once and when its evidence later changes. Pure."""

from collections.abc import Sequence
from enum import StrEnum, auto
from uuid import UUID

from truthlock.core.grades import Grade, strength
from truthlock.core.leaf_types import ClaimJson, CommitmentJson, RulingJson
from truthlock.core.reasons import Flag, Reason


class Effect(StrEnum):
    RAISED = auto()
    CONFIRMED = auto()
    LOWERED = auto()


def effect_of(ruled: Grade, before: Grade) -> Effect:
    # Nothing may be done with a refused claim, so any grade but the lowest raises it.
    if before == Grade.REFUSED:
        return Effect.LOWERED if ruled == Grade.CONTRADICTED else Effect.RAISED
    if ruled == before:
        return Effect.CONFIRMED
    return Effect.RAISED if strength(ruled) > strength(before) else Effect.LOWERED


def ruled(
    leaf: ClaimJson, grade: Grade, opinions: Sequence[tuple[str, CommitmentJson]], replaces: UUID | None = None
) -> ClaimJson:
    """`opinions` pairs each reviewer's id with the commitment to their rationale.

    A correction names the attestation of the ruling that it `replaces`.
    """
    effect = effect_of(grade, Grade(leaf["resolved_grade"]))
    earlier = leaf["ruling"]
    if earlier and is_lowering(earlier):
        undoes_earlier = replaces is not None and _is_above(grade, Grade(earlier["grade"]))
        if effect != Effect.RAISED and not undoes_earlier:
            effect = Effect.LOWERED  # It replaces a ruling that would never lapse, so it must not lapse either.
    ruling: RulingJson = {
        "grade": str(grade),
        "effect": str(effect),
        "reviewers": [{"id": reviewer, "rationale": rationale} for reviewer, rationale in opinions],
    }
    if replaces:
        ruling["replaces"] = str(replaces)
    return _with_ruling(leaf, ruling) | {"flags": []}


def regraded(earlier: ClaimJson, leaf: ClaimJson) -> ClaimJson:
    """Return a claim's new leaf, given its earlier one. A ruling that lowered it stands; any other lapses."""
    ruling = earlier["ruling"]
    if ruling and is_lowering(ruling):  # The new flags stay, since no reviewer has seen what raised them.
        would_raise = _is_above(Grade(ruling["grade"]), Grade(leaf["grade"]))
        if would_raise:  # The ruling is only a ceiling, so the new, lower grade holds.
            return leaf | {"ruling": ruling}
        return _with_ruling(leaf, ruling)
    # The flag stays until a reviewer looks, however often the claim is graded again before then.
    if (ruling and ruling["effect"] == Effect.RAISED) or Flag.RULING_LAPSED in earlier["flags"]:
        return leaf | {"flags": [*leaf["flags"], str(Flag.RULING_LAPSED)]}
    return leaf


def _with_ruling(leaf: ClaimJson, ruling: RulingJson) -> ClaimJson:
    return leaf | {"grade": ruling["grade"], "reason": str(Reason.REVIEWER_RULING), "ruling": ruling}


def is_lowering(ruling: RulingJson) -> bool:
    return ruling["effect"] == Effect.LOWERED


def _is_above(grade: Grade, other: Grade) -> bool:
    return effect_of(grade, other) == Effect.RAISED
