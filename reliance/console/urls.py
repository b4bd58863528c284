from django.urls import path

from reliance.console import policy, record

urlpatterns = [
    path("records/<uuid:verification_id>", record.RecordWithReliance.as_view(), name="record"),
    path("claim-types", policy.EditClaimTypes.as_view(), name="claim-types"),
    path("reliance", policy.EditGrid.as_view(), name="reliance"),
    path("reliance/checks", policy.ChecksPage.as_view(), name="checks"),
]
