from django.urls import path

from attestations.public import proofs, views

urlpatterns = [
    path("verify", views.CodeForm.as_view(), name="code-form"),
    path("verify/", views.CodeForm.as_view()),
    path("verify/<str:code>", views.VerifyPage.as_view(), name="verify"),
    path("orgs/<str:slug>/jwks.json", proofs.JwksView.as_view(), name="jwks"),
    path("orgs/<str:slug>/log/checkpoint", proofs.CheckpointView.as_view(), name="checkpoint"),
    path("orgs/<str:slug>/log/consistency", proofs.ConsistencyView.as_view()),
]
