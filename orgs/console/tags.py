"""Template tags for the console's pages."""

import re
from datetime import datetime
from functools import cache
from typing import Any

from django import forms, template
from django.template.loader_tags import BLOCK_CONTEXT_KEY
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

from orgs.labels import Labels
from truthlock.core.grades import Grade

register = template.Library()

GRADE_ICONS = {
    Grade.VERIFIED: "circle-check",
    Grade.SUPPORTED: "check",
    Grade.UNCONFIRMED: "help-circle",
    Grade.CONTRADICTED: "circle-x",
    Grade.REFUSED: "ban",
    Grade.NOT_APPLICABLE: "circle-minus",
}

_TONES = {
    "good": "active allow checked closed current delivered done in_force supports",
    "warn": "half_open not_yet_effective open pending review undated",
    "bad": "contradicts deny expired failed invalidated refuted revoked",
}
_WIDGET_CLASSES = {"select": "form-select", "checkbox": "form-check-input", "radio": "form-check-input"}


@register.simple_tag(takes_context=True)
def to(context: template.Context, name: str, *args: object) -> str:
    """The address of a page of this organization."""
    return reverse(f"console:{name}", args=[context["org"].slug, *args])


@register.simple_tag(takes_context=True)
def up(context: template.Context, name: str, text: str, *args: object) -> SafeString:
    return format_html(
        '<a class="up" href="{}">{}<span>{}</span></a>', to(context, name, *args), icon("chevron-left"), text
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, text: str) -> SafeString:
    url = to(context, name)
    current = "page" if context["request"].path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, text)


@register.simple_tag(takes_context=True)
def again(context: template.Context, block: str) -> SafeString:
    """A block's content, in a second place."""
    content: SafeString = context.render_context[BLOCK_CONTEXT_KEY].get_block(block).render(context)
    return content


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    sprite = static("vendor/tabler-icons/sprite.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag
def grade_icon(name: str) -> SafeString:
    return icon(GRADE_ICONS[Grade(name)])


@register.simple_tag(takes_context=True)
def label(context: template.Context, name: str) -> str:
    """The organization's own word for a grade."""
    labels: Labels = context["labels"].spec
    return labels.text(Grade(name))


@register.simple_tag(takes_context=True)
def grade(context: template.Context, name: str | None) -> SafeString:
    """A grade has a shape and a word as well as a colour."""
    if not name:
        return format_html('<span class="grade grade-not_applicable">{}Nothing scored</span>', icon("circle-minus"))
    return format_html('<span class="grade grade-{}">{}{}</span>', name, grade_icon(name), label(context, name))


@register.simple_tag
def state(name: str, text: str = "", tone: str = "") -> SafeString:
    tone = tone or next((tone for tone, names in _TONES.items() if name in names.split()), "plain")
    return format_html('<span class="state state-{}">{}</span>', tone, text or words(name))


@register.simple_tag
def copyable(text: str, what: str, length: int = 0) -> SafeString:
    """`length` shortens what is shown, and never what is copied."""
    shown = f"{text[:length]}…" if 0 < length < len(str(text)) else text
    button = '<button type="button" class="copy" data-copy="{0}" title="Copy {2}" aria-label="Copy {2}">{3}</button>'
    return format_html(f'<span class="copyable"><code>{{1}}</code>{button}</span>', text, shown, what, icon("copy"))


@register.filter
def words(name: object) -> str:
    text = str(name).replace("_", " ")
    return text[:1].upper() + text[1:]


@register.filter
def with_code(message: str) -> SafeString:
    """A message puts commands and settings in backticks, for the terminal's sake."""
    return SafeString(re.sub("`([^`]+)`", r"<code>\1</code>", escape(message)))


@register.filter
def moment(at: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), f"{at:%Y-%m-%d %H:%M} UTC")


@register.filter
def ago(at: datetime) -> SafeString:
    text = "just now" if (timezone.now() - at).total_seconds() < 60 else f"{timesince(at, depth=1)} ago"
    return format_html('<time datetime="{}" title="{}">{}</time>', at.isoformat(), f"{at:%Y-%m-%d %H:%M} UTC", text)


@register.filter
def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms" if seconds >= 0.001 else "<1 ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


@register.filter
def percent(share: float) -> str:
    """A share is never rounded up to 100%, or down to 0%."""
    whole = round(100 * share)
    return f"{min(max(whole, 1), 99) if 1e-9 < share < 1 - 1e-9 else whole}%"


@register.filter
def at(mapping: dict[Any, Any], key: object) -> Any:
    return mapping.get(key, "")


@register.filter
def pairs(mapping: dict[Any, Any]) -> list[tuple[Any, Any]]:
    """Unlike `mapping.items`, this is not fooled by a key named `items`."""
    return list(mapping.items())


@register.filter
def control(field: forms.BoundField) -> SafeString:
    """A Django field's widget, in Tabler's classes."""
    style = _WIDGET_CLASSES.get(getattr(field.field.widget, "input_type", ""), "form-control")
    classes = [style, field.field.widget.attrs.get("class", ""), "is-invalid" if field.errors else ""]
    return field.as_widget(attrs={"class": " ".join(filter(None, classes))})
