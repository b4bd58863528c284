from django.urls import path

from attestations.federation import api, public

urlpatterns = [
    path("api/v1/federation/issuers", api.IssuersView.as_view()),
    path("api/v1/federation/revocations", api.RevocationsView.as_view()),
    path("api/v1/federation/sync", api.SyncView.as_view()),
    path("api/v1/federation/log", api.TrustLogView.as_view()),
    path("orgs/<str:slug>/did.json", public.DidDocumentView.as_view()),
    path("orgs/<str:slug>/federation/revocations", public.RevocationListView.as_view()),
    path("orgs/<str:slug>/federation/keys/<slug:kid>", public.KeyStatusView.as_view()),
    path("orgs/<str:slug>/federation/attestations/<uuid:attestation_id>", public.AttestationStatusView.as_view()),
]
