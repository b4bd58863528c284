"""The sidebar. A page is listed for those whom its own view lets in."""

from dataclasses import dataclass
from functools import cache

from django.urls import resolve, reverse

from orgs.roles import Actor, Capability

GROUPS = {
    "": [
        ("overview", "Overview", "home"),
        ("playground", "Playground", "flask"),
        ("records", "Records", "file-certificate"),
        ("reviews", "Review queue", "gavel"),
        ("monitor", "Monitor", "chart-bar"),
        ("quality", "Quality", "circle-check"),
    ],
    "Evidence": [
        ("hierarchy", "Hierarchy", "stack-2"),
        ("sources", "Sources", "files"),
        ("connectors", "Connectors", "plug"),
    ],
    "Policy": [
        ("claim-types", "Claim types", "tags"),
        ("agents", "Agents", "robot"),
        ("reliance", "Reliance", "grid-dots"),
        ("labels", "Labels", "palette"),
    ],
    "Organization": [
        ("members", "Members", "users"),
        ("keys", "API keys", "key"),
        ("webhooks", "Webhooks", "webhook"),
        ("audit", "Audit log", "list-details"),
        ("settings", "Settings", "settings"),
    ],
}


@dataclass(frozen=True)
class MenuItem:
    name: str
    text: str
    icon: str
    url: str
    is_current: bool


def sidebar(slug: str, actor: Actor, path: str) -> dict[str, list[MenuItem]]:
    groups: dict[str, list[MenuItem]] = {}
    for heading, pages in GROUPS.items():
        for name, text, icon in pages:
            if _need(name) in actor.capabilities:
                url = reverse(f"console:{name}", args=[slug])
                is_current = path == url or path.startswith(f"{url}/")
                groups.setdefault(heading, []).append(MenuItem(name, text, icon, url, is_current))
    return groups


@cache
def _need(name: str) -> Capability:
    view = resolve(reverse(f"console:{name}", args=["any"])).func.view_class  # type: ignore[attr-defined]
    return Capability(view.needs["GET"])
