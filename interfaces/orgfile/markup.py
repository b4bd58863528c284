"""YAML or JSON as plain data, and the line that a place in it is on.

Every scalar is read as text and left for the schema to convert. So `revision: 1.10` keeps its zero, `id: no` is not
false, and a date that does not exist is reported at its place.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Any, Self

import yaml

from interfaces.orgfile.files import read_text
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import FieldError, Path

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SURROGATE = re.compile("[\ud800-\udfff]")
_COMMON_MISTAKES = {
    r"^ *\t": "Indent with spaces, and not with tabs.",
    r"[:-]\xa0|^ *\xa0": "Retype the no-break space here or just above.",
    r"(^|[\s,{\[])(//|/\*)": "A comment starts with #.",
}
_MAX_DEPTH = 50
_VALUE_SIZE = 20
"""What a value counts for, beside its characters."""
_MAX_ALIAS_CHARACTERS = 5_000_000
_MAX_ALIAS_FACTOR = 10
"""Aliases may stand for so many characters, and so many times the file's own."""


@dataclass(frozen=True)
class Markup:
    path: FilePath
    text: str

    @classmethod
    def read(cls, path: FilePath) -> Self:
        return cls(path, read_text(path))

    def data(self) -> Any:
        """Return the document. A key with no value is left out, so that its default applies."""
        if not self.text.strip():
            raise InvalidInputError(f"{self.path}: it is empty.")
        try:
            if self.text.lstrip().startswith(("{", "[")):
                with suppress(json.JSONDecodeError):  # It may be YAML in flow style.
                    data = json.loads(
                        self.text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_json_object
                    )
                    _check_json(data, ())
                    return data
            return _plain(self._root(), ())
        except FieldError as error:
            raise self.locate(error) from None
        except RecursionError:
            raise InvalidInputError(f"{self.path}: it is nested too deeply.") from None
        except yaml.MarkedYAMLError as error:
            line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
            advice = self._advice(error.problem_mark.line) if error.problem_mark else ""
            raise InvalidInputError(
                f"{self.path}{line}: this is not valid YAML or JSON: {error.problem}.{advice}"
            ) from None
        except yaml.YAMLError as error:
            raise InvalidInputError(
                f"{self.path}: this is not valid YAML or JSON: {str(error).splitlines()[0]}."
            ) from None

    def locate(self, error: FieldError) -> InvalidInputError:
        """Return the error with the file's name and line in front."""
        line = ""
        with suppress(yaml.YAMLError, RecursionError, FieldError):
            line = f":{_line(self._root(), error.path)}"
        return InvalidInputError(f"{self.path}{line}: {error.message.rstrip('.')}.", code=error.code)

    def _advice(self, line: int) -> str:
        """The parser often notices a line or two late, and in words that do not name what is there."""
        near = "\n".join(self.text.split("\n")[max(0, line - 2) : line + 1])
        return "".join(f" {advice}" for sign, advice in _COMMON_MISTAKES.items() if re.search(sign, near, re.MULTILINE))

    def _root(self) -> yaml.Node | None:
        _check_bounds(self.text)
        root: yaml.Node | None = yaml.compose(self.text, _Loader)
        return root


def _check_bounds(text: str) -> None:
    """Measure the document without building it. The C composer would crash on deep nesting, and aliases multiply."""
    size = 0
    room = _MAX_ALIAS_CHARACTERS + _MAX_ALIAS_FACTOR * len(text)
    unfinished = list[tuple[str | None, int]]()
    anchored = dict[str | None, int]()
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            size += anchored.get(event.anchor, 0)
            room -= anchored.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = _VALUE_SIZE + len(event.value)
            size += anchored[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor, size))
            size += _VALUE_SIZE
            anchored[event.anchor] = room + 1  # An alias to a collection from within it would expand for ever.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unfinished.pop()
            anchored[anchor] = size - start
        if len(unfinished) > _MAX_DEPTH:
            raise RecursionError
        if room < 0:
            raise FieldError((), "its aliases expand to too much")


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for key, _ in pairs:
        if key in seen:
            raise FieldError((), f"the key {key!r} is given twice in one object")
        seen.add(key)
    return {key: value for key, value in pairs if value is not None}


def _check_json(value: Any, path: Path) -> None:
    """Refuse what YAML would: JSON can nest more deeply, and can spell half a character."""
    if len(path) > _MAX_DEPTH:
        raise RecursionError
    if isinstance(value, str) and _SURROGATE.search(value):
        raise FieldError(path, "this holds a lone surrogate, which is not text")
    if isinstance(value, dict):
        for key, member in value.items():
            _check_json(key, path)
            _check_json(member, (*path, key))
    elif isinstance(value, list):
        for index, element in enumerate(value):
            _check_json(element, (*path, index))


def _plain(node: yaml.Node | None, path: Path) -> Any:
    if node is None or node.tag.endswith(":null"):
        return None
    if isinstance(node, yaml.SequenceNode):
        return [_plain(element, (*path, index)) for index, element in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise FieldError(path, "a key must be plain text; put a value that starts with { or [ in quotes")
        if key.value in own:
            raise FieldError((*path, key.value), "this key is given twice")
        if key.tag.endswith(":merge") and isinstance(value, yaml.MappingNode):
            merged = _plain(value, path) | merged
        else:
            own[key.value] = _plain(value, (*path, key.value))
    return {key: value for key, value in (merged | own).items() if value is not None}


def _line(node: yaml.Node | None, path: Path) -> int:
    """Return the line of the deepest part of the path that exists."""
    line = 1
    for step in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            marked = node = node.value[step]
        elif isinstance(node, yaml.MappingNode) and (pairs := [pair for pair in node.value if pair[0].value == step]):
            marked, node = pairs[-1]
        else:
            break
        line = marked.start_mark.line + 1
    return line
