"""An id is always followed by a word, so that no source or connector can be mistaken for a page such as `new`."""

from django.urls import path

from hierarchies.console import connectors, originals, source_forms, sources, stores, tiers

urlpatterns = [
    path("hierarchy", tiers.HierarchyPage.as_view(), name="hierarchy"),
    path("hierarchy/tiers", tiers.EditTiers.as_view(), name="tiers"),
    path("hierarchy/rules", tiers.EditRules.as_view(), name="rules"),
    path("sources", sources.Sources.as_view(), name="sources"),
    path("sources/new", source_forms.AddSources.as_view(), name="add-sources"),
    path("sources/connect", source_forms.AddConnectedSource.as_view(), name="connect-source"),
    path("sources/uploads", sources.Uploads.as_view(), name="uploads"),
    path("sources/<str:source_id>/edit", source_forms.EditSource.as_view(), name="edit-source"),
    path("sources/<str:source_id>/file", sources.Download.as_view(), name="source-file"),
    path("sources/<str:source_id>/pages/<int:number>", originals.SideBySidePage.as_view(), name="source-page"),
    path("sources/<str:source_id>/pages/<int:number>/picture", originals.Picture.as_view(), name="source-picture"),
    path("connectors/stores", stores.Stores.as_view(), name="stores"),
    path("connectors/new-store", stores.AddStore.as_view(), name="new-store"),
    path("connectors/stores/<str:store_id>/remove", stores.RemoveStore.as_view(), name="remove-store"),
    path("connectors", connectors.Connectors.as_view(), name="connectors"),
    path("connectors/new", connectors.Kinds.as_view(), name="connector-kinds"),
    path("connectors/<str:kind>/new", connectors.EditConnector.as_view(), name="new-connector"),
    path("connectors/<str:connector_id>/health", connectors.ConnectorPage.as_view(), name="connector"),
    path("connectors/<str:connector_id>/edit", connectors.EditConnector.as_view(), name="edit-connector"),
    path("connectors/<str:connector_id>/remove", connectors.RemoveConnector.as_view(), name="remove-connector"),
]
