"""How the organization's pipeline has fared. Every figure is summed by the database."""

from datetime import UTC, date, datetime, time, timedelta
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any

from django.db.models import Avg, Case, Count, F, IntegerField, Q, Sum, When
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from attestations.models import RecordSummary, StageTime
from hierarchies.console.connectors import with_health
from hierarchies.spec import HIERARCHY
from interfaces.console.charts import Columns, bars
from interfaces.console.trial import gaps_since, shadow_since
from orgs.console.pages import OrgPage
from orgs.models import Job
from orgs.roles import Capability
from review import groups
from truthlock.core.grades import Grade
from truthlock.core.stages import Stage

PERIODS = ("7", "30", "90")

_SCORED = [str(grade) for grade in Grade if grade != Grade.NOT_APPLICABLE]
_AGES = {"Under an hour": 0, "Under a day": 1, "Under a week": 24, "A week or more": 168}
"""The hours at which each band begins."""


class Monitor(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        period = request.GET["days"] if request.GET.get("days") in PERIODS else "30"
        now = timezone.now()
        days = [now.date() - timedelta(days=back) for back in reversed(range(int(period)))]
        start = datetime.combine(days[0], time.min, UTC)
        records = RecordSummary.objects.filter(created_at__gte=start)
        sums = {f"sum_{name}": Sum(name) for name in ("cost", "input_tokens", "output_tokens")}
        sums |= {f"sum_{name}": Sum(_claims_with_grade(name)) for name in _SCORED}
        daily = records.annotate(day=TruncDate("created_at")).values("day").annotate(sum_answers=Count("pk"), **sums)
        by_day: dict[date, Any] = {row["day"]: row for row in daily}

        def chart(*names: str) -> Columns:
            series = {}
            for name in names:
                series[name] = [float(by_day.get(day, {}).get(f"sum_{name}", 0)) for day in days]
            return Columns(days, series)

        mix = chart(*_SCORED)
        times = StageTime.objects.filter(verification__in=records.values("verification"))
        means = dict(times.values_list("stage").annotate(Avg("seconds")))
        return self.page(
            "monitor",
            period=period,
            periods=PERIODS,
            volume=chart("answers"),
            mix=mix,
            shares=[(name, 100 * sum(values) / (mix.total or 1)) for name, values in mix.series.items()],
            refusals=chart("refused"),
            cost=chart("cost"),
            tokens=chart("input_tokens", "output_tokens").total,
            stages=bars({stage: means[stage] for stage in Stage if stage in means}),
            ages=bars(_review_ages(now)),
            shadow=shadow_since(start),
            gaps=gaps_since(start),
            oldest_job=Job.objects.filter(lease=None, due_at__lte=now).order_by("due_at").first(),
            connectors=with_health(HIERARCHY.current().spec.connectors),
        )


def _claims_with_grade(grade: str) -> Case:
    """How many of a record's claims have a grade. Those of an invalidated one all count as refused."""
    once_invalidated = reduce(add, map(F, _SCORED)) if grade == Grade.REFUSED else 0
    return Case(When(invalidated=True, then=once_invalidated), default=grade, output_field=IntegerField())


def _review_ages(now: datetime) -> dict[str, int]:
    edges = [now - timedelta(hours=hours) for hours in _AGES.values()] + [datetime.fromtimestamp(0, UTC)]
    bands = {
        f"band_{index}": Count("pk", filter=Q(created_at__lte=newest, created_at__gt=oldest))
        for index, (newest, oldest) in enumerate(pairwise(edges))
    }
    counts = groups.first_of_each().aggregate(**bands)
    return {name: counts[band] for name, band in zip(_AGES, bands, strict=True)}
