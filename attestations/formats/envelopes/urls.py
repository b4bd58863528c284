from django.urls import path

from attestations.formats.envelopes import api

urlpatterns = [
    path("tools/verify_claim", api.VerifyClaimView.as_view()),
    path("api/v1/attestations/<uuid:attestation_id>/envelope", api.EnvelopeView.as_view()),
]
