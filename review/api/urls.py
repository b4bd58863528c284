from django.urls import path

from review.api import views

urlpatterns = [
    path("reviews/adjudicate", views.AdjudicationsView.as_view()),
    path("reviews", views.ReviewsView.as_view()),
    path("reviews/<uuid:review_id>", views.ReviewView.as_view()),
    path("reviews/<uuid:review_id>/take", views.TakeView.as_view()),
    path("reviews/<uuid:review_id>/release", views.ReleaseItemView.as_view()),
    path("reviews/<uuid:review_id>/adjudicate", views.AdjudicationView.as_view()),
    path("reviews/<uuid:review_id>/correct", views.CorrectionView.as_view()),
]
