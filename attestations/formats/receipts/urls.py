from django.urls import path

from attestations.formats.receipts import api, public

urlpatterns = [
    path("api/v1/receipts", api.ReceiptsView.as_view()),
    path("api/v1/receipts/<uuid:receipt_id>", api.ReceiptView.as_view()),
    path("receipts/<str:receipt_id>", public.ReceiptCheckView.as_view()),
]
