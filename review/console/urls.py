from django.urls import path

from review.console import queue, rulings

urlpatterns = [
    path("reviews", queue.QueuePage.as_view(), name="reviews"),
    path("reviews/together", rulings.Together.as_view(), name="review-together"),
    path("reviews/<uuid:review_id>", rulings.ItemPage.as_view(), name="review"),
    path("reviews/<uuid:review_id>/take", rulings.Take.as_view(), name="take"),
    path("claims/<uuid:claim_id>/review", queue.Ask.as_view(), name="ask-review"),
]
