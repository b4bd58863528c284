"""Template tags that read the apps' rows."""

from typing import Any

from django import template

from attestations.models import RecordSummary
from interfaces.console.navigation import sidebar
from orgs.console.pages import memberships_of
from review import groups
from truthlock.core.grades import Grade

register = template.Library()


@register.inclusion_tag("console/_sidebar.html", takes_context=True)
def navigation(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    return {
        "org": context["org"],
        "member": context["member"],
        "csrf_token": context["csrf_token"],
        "memberships": memberships_of(request.user),
        "groups": sidebar(context["org"].slug, context["actor"], request.path),
        "open_reviews": groups.first_of_each()[:100].count(),
    }


@register.inclusion_tag("console/records/_tally.html", takes_context=True)
def tally(context: template.Context, summary: RecordSummary) -> dict[str, Any]:
    """How many of a record's claims have each grade."""
    counts = [(grade, getattr(summary, grade)) for grade in Grade if grade != Grade.NOT_APPLICABLE]
    return {"labels": context["labels"], "counts": [(name, count) for name, count in counts if count]}
