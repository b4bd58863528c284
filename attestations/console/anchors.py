"""How each anchor that is turned on has fared. Why one fails is for admins: the public page says only "pending"."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max

from attestations.anchors.jobs import dependency
from attestations.anchors.spec import ANCHORS
from attestations.models import Anchor
from attestations.public.anchors import TITLES
from orgs import availability
from orgs.models import Availability


@dataclass(frozen=True)
class AnchorHealth:
    label: str
    confirmed_at: datetime | None
    outage: Availability | None


def anchor_health() -> list[AnchorHealth]:
    confirmed = dict(Anchor.objects.values_list("name").annotate(Max("confirmed_at")))
    return [
        AnchorHealth(TITLES[name], confirmed.get(name), availability.outage(dependency(name)))
        for name in ANCHORS.current().spec.services
    ]
