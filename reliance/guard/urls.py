from django.urls import path

from reliance.guard import views

urlpatterns = [
    path("verifications/<uuid:verification_id>/guard", views.GuardView.as_view()),
    path("releases", views.ReleaseView.as_view()),
]
