"""Adding and editing sources."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse

from connectors import reading
from hierarchies import services
from hierarchies.console.cases import AppliesToField
from hierarchies.console.sources import MANAGERS_ONLY, OneSource
from hierarchies.spec import HIERARCHY, REQUEST_SOURCE, Source, SourceFacts
from hierarchies.uploads import READ_UPLOAD, start_upload, start_uploads
from orgs.console.form_pages import FormPage
from orgs.console.forms import Day, Form, TextAreaField
from orgs.models import WatchedJob
from truthlock.core.errors import ConflictError, TruthLockError
from truthlock.core.schema import FieldError, parse
from truthlock.proofs.canonical import Json, sha256

_SUFFIXES = ",".join(suffix for file_format in reading.FORMATS.values() for suffix in file_format.suffixes)


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _Files(forms.Field):
    """An empty file is let through, so that the reader can say what is wrong with it."""

    def __init__(self, *, many: bool, **options: Any) -> None:
        limits = {
            "data-most-bytes": settings.LIMITS.file_bytes,
            "data-most-files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        }
        # hx-preserve keeps the choice of files when the form is refused, which no server can do.
        widget = _FilesInput({"accept": _SUFFIXES, "multiple": many, "hx-preserve": True} | limits)
        super().__init__(required=False, widget=widget, **options)


class FactsForm(Form):
    title = forms.CharField()
    tier = forms.ChoiceField()
    store = forms.ChoiceField(required=False, help_text="The managed store that holds the document.")
    revision = forms.CharField(max_length=200, required=False, help_text="Without one, its claims may be flagged.")
    effective = Day(required=False, help_text="Its first day in force.")
    expires = Day(required=False, help_text="Its last day in force, if it has one.")
    undated = forms.BooleanField(
        label="It has no date", required=False, help_text="Under the strict rules, an undated source backs nothing."
    )
    url = forms.CharField(label="Link (optional)", required=False)
    applies_to = AppliesToField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        hierarchy = HIERARCHY.current().spec
        self.offer("tier", {tier.name: tier.name for tier in hierarchy.tiers})
        if "store" in self.fields:
            self.offer("store", {store_id: store_id for store_id in hierarchy.store_titles})
        self.has_stores = bool(hierarchy.stores)

    def clean_url(self) -> str:
        link: str = self.cleaned_data["url"]
        if link and link != self.initial.get("url") and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:\S+", link):
            raise forms.ValidationError("Give a whole address, such as https://example.com/manual.pdf.")
        return link

    def clean(self) -> None:
        data = self.cleaned_data
        if "undated" in self.fields and "effective" in data and data["undated"] == bool(data["effective"]):
            self.add_error(
                "effective",
                "Give this day or tick “It has no date”, but not both."
                if data["undated"]
                else "Give this day, or tick “It has no date”.",
            )


class UploadForm(FactsForm):
    uploads = _Files(
        many=True,
        label="Files",
        help_text=(
            "PDF, Word, Excel, PowerPoint, ODT, ODS, RTF, EPUB, email, Markdown, HTML, CSV, JSON or plain text. "
            "Each becomes a source."
        ),
    )
    text = TextAreaField(label="Or paste the text", required=False, rows=4, help_text="Markdown is understood.")
    title = forms.CharField(required=False, help_text="Leave it blank to use each file's name.")
    keep_copies = forms.BooleanField(label="Add it all the same", required=False)


class ConnectedForm(FactsForm):
    connector = forms.ChoiceField()
    effective = Day(required=False, help_text="For documents that the store gives no date.")
    undated = None  # type: ignore[assignment]
    store = None  # type: ignore[assignment]


class EditForm(FactsForm):
    upload = _Files(
        many=False, label="Corrected file (optional)", help_text="For a new revision, supersede it instead."
    )
    superseded_by = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="Untick one to undo a mistake."
    )


def free_id(title: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[\W_]+", "-", title.casefold()).strip("-")[:60].rstrip("-") or "source"
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 3))
    return next(candidate for candidate in candidates if candidate not in taken and candidate != REQUEST_SOURCE)


def _taken_ids() -> set[str]:
    waiting = WatchedJob.objects.filter(kind=READ_UPLOAD, status=WatchedJob.Status.WAITING)
    return {*HIERARCHY.current().spec.sources, *waiting.values_list("subject", flat=True)}


def _facts(data: dict[str, Any], **others: Any) -> SourceFacts:
    given = {
        name: data[name] for name in ("title", "revision", "effective", "expires", "url", "applies_to") if data[name]
    }
    return parse(SourceFacts, given | others)


def _loaded(upload: "UploadedFile[bytes]", field: str) -> reading.Content:
    try:
        return reading.load(upload.name or "", upload.read())
    except TruthLockError as error:
        raise FieldError((field,), f"“{upload.name}”: {error.message}") from None


def _first_copy(documents: Sequence[tuple[str, reading.Content]]) -> str | None:
    """Say which of these is here already, is being read, or comes twice."""
    waiting = WatchedJob.objects.filter(kind=READ_UPLOAD, status=WatchedJob.Status.WAITING)
    known = {given.get("sha256"): given["facts"]["title"] for given in waiting.values_list("arguments", flat=True)}
    for source in HIERARCHY.current().spec.sources.values():
        if source.content:
            known[source.content.sha256] = source.title or source.id
    for title, content in documents:
        digest = sha256(content.data)
        if digest in known:
            return f"“{title}” is the very same as “{known[digest]}”."
        known[digest] = title
    return None


class _Adding(FormPage):
    needs = MANAGERS_ONLY

    def get(self, request: HttpRequest) -> HttpResponse:
        return super().get(request) if HIERARCHY.current().spec.tiers else self.page("sources/no_tiers")


class AddSources(_Adding):
    template = "sources/add"
    has_copies = False

    def load(self) -> None:
        asked = self.request.GET
        self.initial: dict[str, Any] = {"tier": asked.get("tier"), "store": asked.get("store")}
        self.older: Source | None = None
        if "supersedes" in asked:
            tier, self.older = HIERARCHY.current().spec.find(asked["supersedes"])
            self.initial = {"tier": tier.name, "title": self.older.title, "applies_to": self.older.applies_to}
            self.initial["store"] = self.older.store

    def form(self, *posted: Any) -> Form:
        return UploadForm(*posted, initial=self.initial)

    def context(self) -> dict[str, Any]:
        return {"older": self.older, "has_copies": self.has_copies or "keep_copies" in self.request.POST}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        documents = self._documents(data)
        taken = _taken_ids()
        if not data["keep_copies"] and (copy := _first_copy(documents)):
            self.has_copies = True
            raise ConflictError(
                f"Nothing was added. {copy} A second copy would stay in force when the first is superseded. "
                "If you do want both, tick “Add it all the same”."
            )
        supersedes = [self.older.id] if self.older else []
        uploads = []
        for title, content in documents:
            facts = _facts(data, id=free_id(f"{title} {data['revision']}", taken), title=title)
            taken.add(facts.id)
            uploads.append((facts, content))
        start_uploads(
            uploads, tier=data["tier"], store=data["store"], supersedes=supersedes, replace=False, actor=self.actor
        )
        return self.go("uploads")

    def _documents(self, data: dict[str, Any]) -> list[tuple[str, reading.Content]]:
        uploads = data["uploads"] or []
        title = data["title"]
        if bool(uploads) == bool(data["text"].strip()):
            raise FieldError(("uploads",), f"choose files or paste text{', but not both' if uploads else ''}")
        if not uploads:
            if not title:
                raise FieldError(("title",), "pasted text needs a title")
            return [(title, reading.from_text(data["text"]))]
        titles = [PurePath(upload.name).stem for upload in uploads]
        if title:
            titles = [title] if len(uploads) == 1 else [f"{title}: {stem}" for stem in titles]
        return [(name, _loaded(upload, "uploads")) for name, upload in zip(titles, uploads, strict=True)]


class AddConnectedSource(_Adding):
    template = "sources/connect"

    def form(self, *posted: Any) -> Form:
        form = ConnectedForm(*posted, initial={"connector": self.request.GET.get("connector")})
        form.offer("connector", {spec.id: f"{spec.id} ({spec.label})" for spec in HIERARCHY.current().spec.connectors})
        return form

    def save(self, data: dict[str, Any]) -> HttpResponse:
        facts = _facts(data, id=free_id(data["title"], _taken_ids()))
        source = parse(Source, facts.facts() | {"connector": data["connector"]})
        services.place_source(source, tier=data["tier"], replace=False, actor=self.actor)
        return self.go("source", source.id, saying="The store is now searched for every claim.")


class EditSource(OneSource, FormPage):
    needs = MANAGERS_ONLY
    template = "sources/edit"
    saves_under_lock = False

    def form(self, *posted: Any) -> Form:
        source = self.source
        initial = source.facts() | {"tier": self.tier.name, "store": source.store, "undated": not source.effective}
        form = EditForm(*posted, initial=initial)
        form.offer("superseded_by", {successor: successor for successor in source.superseded_by})
        form.fields["title"].required = False
        if source.connector:
            del form.fields["upload"], form.fields["undated"], form.fields["store"]
        return form

    def context(self) -> dict[str, Any]:
        return {"source": self.listed}

    def stored(self) -> Json:
        return self.source.model_dump(mode="json") | {"tier": self.tier.name}

    def save(self, data: dict[str, Any]) -> HttpResponse:
        old = self.source
        uploads = data.get("upload")
        facts = _facts(data, id=old.id, superseded_by=data["superseded_by"])
        store = data.get("store") or old.store
        is_indexed_otherwise = facts.title != old.title or store != old.store  # A title is indexed with the text.
        if old.content and (uploads or is_indexed_otherwise):
            content = _loaded(uploads[0], "upload") if uploads else old.content.load()
            start_upload(facts, content, tier=data["tier"], store=store, replace=True, actor=self.actor)
            return self.go("uploads")
        source = parse(Source, dict(old) | facts.facts())
        services.place_source(source, tier=data["tier"], replace=True, actor=self.actor)
        return self.go("source", old.id, saying="The source is saved.")
