from importlib import import_module

from django.apps import AppConfig


class GradingConfig(AppConfig):
    name = "grading"

    def import_models(self) -> None:
        """Django looks only in `grading.models`, and the tables of places stand with the rest of that feature."""
        super().import_models()
        import_module("grading.places.history.models")
