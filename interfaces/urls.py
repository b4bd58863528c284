from django.urls import include, path

from interfaces.mcp.views import McpView
from interfaces.web import monitoring, views

urlpatterns = [
    path("api/v1/", include("attestations.api.urls")),
    path("api/v1/", include("reliance.api.urls")),
    path("api/v1/", include("review.api.urls")),
    path("api/v1/", include("grading.api.urls")),
    path("api/v1/", include("hierarchies.api.urls")),
    path("api/v1/", include("orgs.api.urls")),
    path("api/v1/", include("reliance.guard.urls")),
    path("api/v1/", include("reliance.gateways.urls")),
    path("api/v1/openapi.json", views.openapi, name="openapi"),
    path("api/v1/docs", views.api_reference),
    path("mcp", McpView.as_view()),
    path("health", monitoring.ReadyView.as_view()),
    path("health/live", monitoring.LiveView.as_view()),
    path("metrics", monitoring.scrape),
    path("", include("attestations.public.urls")),
    path("", include("attestations.formats.receipts.urls")),
    path("", include("attestations.formats.envelopes.urls")),
    path("", include("attestations.formats.credentials.urls")),
    path("", include("attestations.federation.urls")),
    path("", include("interfaces.console.urls")),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
