"""How each preset has fared. A fallback hides a failure from the grades, so the console shows it from here."""

from collections.abc import Mapping, Sequence

from claims.config import AGENTS
from orgs import availability
from orgs.models import Availability
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.reasons import AGENT_FAILURES


def dependency(preset: str) -> str:
    return f"preset:{preset}"


def report(chain: Sequence[AgentCard], failures: Mapping[int, AgentError], answered: int | None) -> None:
    """Note one use of a chain. The numbers are places in it."""
    for place, error in failures.items():
        if chain[place].kind == "llm" and error.reason in AGENT_FAILURES:
            availability.report_failure(dependency(chain[place].name), error.summary)
    if answered is not None and chain[answered].kind == "llm":
        availability.report_success(dependency(chain[answered].name))


def failing_presets() -> dict[str, Availability]:
    names = {dependency(name): name for name in AGENTS.current().spec.presets}
    return {names[row.name]: row for row in Availability.objects.filter(name__in=names, failures__gt=0)}


def failing_in_chains() -> dict[str, Availability]:
    agents = AGENTS.current().spec
    used = {link.preset for link in (*agents.extractors, *agents.graders)}
    return {name: outage for name, outage in failing_presets().items() if name in used}
