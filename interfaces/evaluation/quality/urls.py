from django.urls import path

from interfaces.evaluation.quality import run_pages, set_pages

urlpatterns = [
    path("quality", run_pages.Quality.as_view(), name="quality"),
    path("quality/run", run_pages.RunLive.as_view(), name="run-live"),
    path("quality/draft", run_pages.TryDraft.as_view(), name="try-draft"),
    path("quality/runs/<uuid:run_id>", run_pages.RunPage.as_view(), name="quality-run"),
    path("quality/runs/<uuid:run_id>/stop", run_pages.Stop.as_view(), name="stop-run"),
    path("quality/runs/<uuid:run_id>/publish", run_pages.Publish.as_view(), name="publish-draft"),
    path("quality/answers", set_pages.LabelledAnswers.as_view(), name="labelled-answers"),
    path("quality/answers/upload", set_pages.Upload.as_view(), name="upload-labelled"),
    path("quality/answers/rulings", set_pages.TakeRulings.as_view(), name="take-rulings"),
    path("quality/answers/remove", set_pages.RemoveAll.as_view(), name="empty-labelled"),
    path("quality/answers/<uuid:item_id>/remove", set_pages.RemoveOne.as_view(), name="remove-labelled"),
]
