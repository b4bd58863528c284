"""A folder of files as sources, with their dates and revisions from a manifest."""

import re
import unicodedata
from itertools import dropwhile, zip_longest
from pathlib import Path as FilePath
from typing import Any

from connectors.reading import UnreadableFileError, from_text
from connectors.reading.characters import one_line
from connectors.reading.delimited import split_rows
from interfaces.orgfile.markup import Markup
from interfaces.orgfile.schema import FileSource, Folder
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import FieldError, parse

Entry = dict[str, Any]

_MANIFEST = re.compile(r"manifest\.(?:csv|tsv|ya?ml|json)", re.IGNORECASE)
_STRAY_MANIFEST = re.compile(r"manifest\.(?:csv|tsv|ya?ml|jsonl?|xlsx?|ods)(?:\.\w+)?", re.IGNORECASE)
_CLUTTER = re.compile(r"\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE)
_FIELDS = ("file", "id", "title", "revision", "effective", "expires", "superseded_by", "url", "format")
_REMARKS = ("notes", "remarks", "comments")  # Only these are ignored: any other field may be a misspelt date.


def sources_in(entry: Folder, base: FilePath) -> list[FileSource]:
    folder = base / entry.folder
    if not folder.is_dir():
        raise InvalidInputError(f"{folder} is not a folder.")
    manifest = folder / entry.manifest if entry.manifest else _manifest_in(folder)
    files = _files(folder, entry.include, without=manifest)
    entries = _entries(manifest) if manifest else {}
    if missing := [name for name in entries if name not in files]:
        raise InvalidInputError(f"{manifest} lists {missing[0]}, which is not among the folder's files.")
    defaults = entry.model_dump(include={"revision", "effective", "expires", "store"})
    sources = dict[str, FileSource]()
    for name, path in files.items():
        if _STRAY_MANIFEST.fullmatch(path.name) and name not in entries:  # Its dates would be silently ignored.
            raise InvalidInputError(
                f"{path} looks like a manifest, but is not this folder's. A folder has one, in CSV, YAML or JSON. "
                "If it is a document, list it there; if not, move it out."
            )
        own = {"id": _id(name), "title": one_line(path.stem)}
        try:
            source = parse(FileSource, defaults | own | entries.get(name, {}) | {"file": str(path.absolute())})
        except FieldError as error:
            raise InvalidInputError(f"{manifest or folder}, for {name}: {error.message}") from None
        if duplicate := sources.get(source.id):
            raise InvalidInputError(
                f"{duplicate.file} and {name} both have the id {source.id}; set another in a manifest."
            )
        sources[source.id] = source
    return list(sources.values())


def _manifest_in(folder: FilePath) -> FilePath | None:
    found = [path for path in folder.glob("*") if _MANIFEST.fullmatch(path.name)]
    if len(found) > 1:
        raise InvalidInputError(f"{folder} has several manifests. Keep one.")
    return found[0] if found else None


def _id(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name.removesuffix(FilePath(name).suffix)).strip("-.")


def _normalized_name(name: str) -> str:
    """Windows and macOS each write the same file's name in their own way."""
    return unicodedata.normalize("NFC", name.strip().replace("\\", "/").removeprefix("./"))


def _files(folder: FilePath, pattern: str, without: FilePath | None) -> dict[str, FilePath]:
    try:
        found = sorted(path for path in folder.glob(pattern) if path != without)
    except (ValueError, NotImplementedError):
        raise InvalidInputError(f"{pattern!r} is not a pattern of names within the folder.") from None
    files: dict[str, FilePath] = {}
    for path in found:
        if any(map(_CLUTTER.fullmatch, path.relative_to(folder).parts)):
            continue
        name = _normalized_name(path.relative_to(folder).as_posix())
        if not path.is_dir():
            if files.setdefault(name, path) != path:
                raise InvalidInputError(f"{folder} holds two files whose names both read as {name}; rename one.")
        elif path.is_symlink() and "**" in pattern:
            raise InvalidInputError(f"{path} is a link to a folder, which is not followed; list it as its own folder.")
    if not files:
        raise InvalidInputError(f"{folder} holds no files that match {pattern}.")
    return files


def _entries(path: FilePath) -> dict[str, Entry]:
    if not path.is_file():  # A device or a pipe might never end.
        raise InvalidInputError(f"{path} is not a file.")
    markup = Markup.read(path)
    entries = _table(markup) if path.suffix.lower() in {".csv", ".tsv"} else markup.data()
    if not isinstance(entries, list) or not all(
        isinstance(entry, dict) and isinstance(entry.get("file"), str) for entry in entries
    ):
        raise InvalidInputError(f"{path} must be a list of entries, each with a `file`.")
    if not entries:  # A failed export leaves it empty, and every superseded file would come back into force.
        raise InvalidInputError(f"{path} lists no files.")
    by_name = {}
    for entry in entries:
        if (name := _normalized_name(entry["file"])) in by_name:
            raise InvalidInputError(f"{path} lists {name} twice.")
        if unknown := [field for field in entry if field not in _FIELDS + _REMARKS]:
            raise InvalidInputError(f"{path}: there is no field {unknown[0]!r}; use {', '.join(_FIELDS)} or notes.")
        by_name[name] = {field: _value(field, value) for field in _FIELDS if (value := entry.get(field, "")) != ""}
    return by_name


def _value(field: str, value: Any) -> Any:
    if isinstance(value, list):
        return [one_line(element) if isinstance(element, str) else element for element in value]
    if not isinstance(value, str):
        return value
    value = one_line(value)
    if field == "superseded_by":
        return re.findall(r"[^\s,;]+", value)
    return value


def _table(markup: Markup) -> list[Entry]:
    try:
        rows = split_rows(from_text(markup.text, "csv").data.decode())
    except UnreadableFileError as error:
        raise InvalidInputError(f"{markup.path}: {error.message}") from None
    rows = list(dropwhile(lambda row: "file" not in map(_field, row[1]), rows))  # Skip any titles above the header.
    if not rows:
        raise InvalidInputError(f"{markup.path} has no column named `file`.")
    fields = [_field(cell) for cell in rows[0][1]]
    entries = []
    if repeated := [field for field in fields if field and fields.count(field) > 1]:
        raise InvalidInputError(f"{markup.path} has two columns named {repeated[0]}.")
    for line, cells in rows[1:]:
        entry = {field: cell for field, cell in zip_longest(fields, cells, fillvalue="") if cell.strip()}
        if "" in entry:
            raise InvalidInputError(f"{markup.path}: line {line} has a value under no column name.")
        if entry and "file" not in entry:
            raise InvalidInputError(f"{markup.path}: line {line} names no file.")
        if entry and list(map(_field, cells)) != fields:  # The header may be repeated.
            entries.append(entry)
    return entries


def _field(heading: str) -> str:
    return "_".join(heading.lower().replace("-", " ").split())
