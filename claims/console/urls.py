from django.urls import path

from claims.console import agents, presets

urlpatterns = [
    path("agents", agents.AgentsPage.as_view(), name="agents"),
    path("agents/chains", agents.EditChains.as_view(), name="chains"),
    path("agents/llm", presets.ConnectLlm.as_view(), name="connect-llm"),
    path("agents/presets/<str:name>/health", presets.PresetPage.as_view(), name="preset-health"),
    path("agents/presets/<str:name>/test", presets.TestPreset.as_view(), name="test-preset"),
]
for part in ("preset", "prompt"):
    urlpatterns += [
        path(f"agents/{part}s/new", agents.EditPart.as_view(), {"part": part}, name=f"new-{part}"),
        path(f"agents/{part}s/<str:name>/edit", agents.EditPart.as_view(), {"part": part}, name=part),
        path(f"agents/{part}s/<str:name>/remove", agents.RemovePart.as_view(), {"part": part}, name=f"remove-{part}"),
    ]
