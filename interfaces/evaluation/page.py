"""A report as one HTML file, which loads nothing and runs nothing."""

from pathlib import Path
from typing import Any

from django.template.loader import render_to_string


def write_page(path: Path, template: str, context: dict[str, Any]) -> None:
    path.write_text(render_to_string(f"evaluation/{template}.html", context), encoding="utf-8", errors="replace")
