from django.urls import path

from attestations.formats.credentials import api

urlpatterns = [path("api/v1/attestations/<uuid:attestation_id>/credential", api.CredentialView.as_view())]
