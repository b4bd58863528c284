"""Putting a claim to a connector of places, and entering what comes back in the source history."""

from collections.abc import Callable

from connectors.base import ConnectorUnavailableError
from connectors.outside.breaker import Breaker
from connectors.passages import Hit
from connectors.places.lookup import as_hit
from connectors.places.spec import ArcgisSpec
from grading.places import history
from grading.places.replies import PlaceClaim


def begin_lookup(spec: ArcgisSpec, connector: Breaker, claim: PlaceClaim) -> Callable[[], list[Hit]]:
    """A claim about anything else does not meet the breaker, so an outage of the layer cannot refuse it."""
    query = f"{claim.address} | {spec.wording.terms[0]}"
    if not claim.may_be_about(spec.wording) or not (address := spec.address_in(query)):
        return list
    searching = connector.begin(query, limit=1)

    def finish() -> list[Hit]:
        try:
            hits = searching()
        except ConnectorUnavailableError:
            history.observe_outage(spec.subject(address))
            raise
        return [as_hit(history.observe(each.passage.place)) for each in hits if each.passage.place]

    return finish
