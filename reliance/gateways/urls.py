from django.urls import path

from reliance.gateways import views

urlpatterns = [
    path("gateways/litellm/beta/litellm_basic_guardrail_api", views.LiteLlmView.as_view()),
]
