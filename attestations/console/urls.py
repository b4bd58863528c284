from django.urls import path

from attestations.console import audit, impact, issuers, playground, receipts, record, records

urlpatterns = [
    path("playground", playground.Playground.as_view(), name="playground"),
    path("records", records.RecordsPage.as_view(), name="records"),
    path("records/regrade", records.RegradeAll.as_view(), name="regrade-all"),
    path("records/<uuid:verification_id>/regrade", record.RegradePage.as_view(), name="regrade"),
    path("records/<uuid:verification_id>/export", record.Export.as_view(), name="export"),
    path("records/<uuid:verification_id>/invalidate", record.Invalidate.as_view(), name="invalidate"),
    path("records/<uuid:verification_id>/erase", record.Erase.as_view(), name="erase"),
    path("records/<uuid:verification_id>/legal-hold", record.LegalHold.as_view(), name="legal-hold"),
    path("sources/<str:source_id>/text", impact.SourceWithRecords.as_view(), name="source"),
    path("sources/<str:source_id>/supersede", impact.Supersede.as_view(), name="supersede"),
    path("sources/<str:source_id>/remove", impact.RemoveSource.as_view(), name="remove-source"),
    path("records/receipts", receipts.Receipts.as_view(), name="receipts"),
    path("records/receipts/new", receipts.NewReceipt.as_view(), name="new-receipt"),
    path("records/receipts/<uuid:receipt_id>", receipts.ReceiptPage.as_view(), name="receipt"),
    path("records/receipts/<uuid:receipt_id>/file", receipts.ReceiptFile.as_view(), name="receipt-file"),
    path("connectors/registry", issuers.Issuers.as_view(), name="issuers"),
    path("connectors/registry/log", issuers.TrustLog.as_view(), name="trust-log"),
    path("connectors/registry/trust", issuers.EditIssuer.as_view(), name="new-issuer"),
    path("connectors/registry/read", issuers.ReadRevocations.as_view(), name="read-revocations"),
    path("connectors/registry/<uuid:issuer_id>", issuers.EditIssuer.as_view(), name="issuer"),
    path("connectors/registry/<uuid:issuer_id>/revoke", issuers.RevokeIssuer.as_view(), name="revoke-issuer"),
    path("audit/check", audit.CheckChain.as_view(), name="check-audit"),
]
