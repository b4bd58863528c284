from django.urls import path

from grading.api import source_history, views

urlpatterns = [
    path("checks/quote", views.QuoteView.as_view()),
    path("checks/citation", views.CitationView.as_view()),
    path("checks/math", views.MathView.as_view()),
    path("checks/repo", views.RepoView.as_view()),
    path("checks/code", views.CodeView.as_view()),
    path("source-history", source_history.AddressHistoryView.as_view()),
    path("verifications/<uuid:verification_id>/source-history", source_history.RecordHistoryView.as_view()),
]
