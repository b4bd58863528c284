"""A standard is all that decides a grade but the evidence: the rules, the graders and the resolver."""

from collections.abc import Mapping, Sequence

from attestations.records.freshness import UNKNOWN_STANDARD, Freshness
from attestations.records.rulings import is_lowering
from claims.config import Agents
from connectors.llm.presets import Preset
from grading import resolver
from grading.checks.config import Checks
from hierarchies.spec import Hierarchy
from truthlock.core.agents import AgentCard
from truthlock.core.leaf_types import ClaimJson
from truthlock.proofs.canonical import Json, digest

_NO_BEARING_ON_VERDICTS = {"api_key", "aws", "timeout", "attempts", "concurrency", "prices"}
"""The fields of a preset that cannot change a verdict."""


def standard_of(hierarchy: Hierarchy, agents: Agents, graders: Sequence[AgentCard], checks: Checks) -> str:
    """Return a digest of whatever in these can change a verdict."""
    presets = {spec.name: spec.preset for spec in agents.specs(agents.graders)}
    admitted = hierarchy.request_documents
    standard: Json = {
        "rules": hierarchy.rules.model_dump(),
        "thresholds": {name: repr(value) for name, value in hierarchy.thresholds},
        "graders": [_grader(card, presets.get(card.name)) for card in graders],
        "resolver": resolver.VERSION,
        "checks": sorted(checks.in_answers),
    }
    if admitted and admitted.assume_current:
        standard["assume_current"] = True
    return digest(standard)


def _grader(card: AgentCard, preset: Preset | None) -> Json:
    """The signed card hashes the whole preset, prices included. A standard hashes only what affects verdicts."""
    if preset is None:
        return card.as_json()
    deciding = preset.model_dump(mode="json", exclude=_NO_BEARING_ON_VERDICTS, exclude_none=True)
    return card.as_json() | {"parameters": {**card.parameters, "preset_sha256": digest(deciding)}}


def regradable(claims: Sequence[ClaimJson], freshness: Mapping[str, Freshness]) -> dict[str, Freshness]:
    """Return the claims that a re-grade takes. One that awaits something is retried anyway.

    A ruling that raised or confirmed a grade settles it. One that lowered it is only a ceiling.
    """
    open_to_regrade = {leaf["id"] for leaf in claims if not leaf["ruling"] or is_lowering(leaf["ruling"])}
    return {claim: basis for claim, basis in freshness.items() if claim in open_to_regrade and not basis.awaiting}


def shared_standard(claims: Sequence[ClaimJson], freshness: Mapping[str, Freshness]) -> str:
    """Return the standard of a record's regradable claims, or "" if it has none.

    A refresh grades only the stale claims, so the header of a record's head need not speak for them all.
    """
    standards = {basis.grading.standard for basis in regradable(claims, freshness).values()}
    return UNKNOWN_STANDARD if len(standards) > 1 else next(iter(standards), "")
