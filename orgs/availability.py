"""What is down, and when it came back."""

from collections.abc import Collection
from datetime import datetime

from django.utils import timezone

from orgs.models import Availability
from orgs.organizations import org_lock


def outage(name: str) -> Availability | None:
    return Availability.objects.filter(name=name, failures__gt=0).first()


def report_failure(name: str, message: str, *, needs_results: bool = False) -> int:
    """Return how many times in a row it has now failed."""
    with org_lock():
        row, _ = Availability.objects.get_or_create(name=name)
        row.failures += 1
        row.changed_at = timezone.now()
        row.message = message
        row.unread_at = row.changed_at if needs_results else None
        row.save()
    return row.failures


def take_trial(seen: Availability) -> bool:
    """Of all the workers that saw an outage as it was, let exactly one try again."""
    unchanged = Availability.objects.filter(pk=seen.pk, failures=seen.failures, changed_at=seen.changed_at)
    return bool(unchanged.update(changed_at=timezone.now()))


def report_success(name: str) -> None:
    if outage(name):
        Availability.objects.filter(name=name).update(failures=0, changed_at=timezone.now(), message="")


def still_down(names: Collection[str], at: datetime | None = None) -> set[str]:
    """Of dependencies that have failed, return those that have not recovered, now or by a given time."""
    if not names:
        return set()
    back = Availability.objects.filter(name__in=names, failures=0)
    return set(names) - set((back.filter(changed_at__lte=at) if at else back).values_list("name", flat=True))
