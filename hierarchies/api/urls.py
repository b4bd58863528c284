from django.urls import path

from hierarchies.api import views

urlpatterns = [
    path("hierarchy", views.HierarchyView.as_view()),
    path("sources", views.SourcesView.as_view()),
    path("sources/<str:source_id>", views.SourceView.as_view()),
    path("sources/<str:source_id>/supersede", views.SupersedeView.as_view()),
    path("stores", views.StoresView.as_view()),
    path("stores/<str:store_id>", views.StoreView.as_view()),
]
