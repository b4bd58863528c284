"""A three-way merge of JSON values: what a file says, what it said when it was last applied, and what is live. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

Place = tuple[str, ...]

ABSENT: Final = object()


class KeyedList(dict[str, Any]):
    """A list of things, by their ids and in order."""


class Ranking(KeyedList):
    """A listing whose order has a meaning."""


class Settings(dict[str, Any]):
    """Settings that each stand alone, so that having none is the same as being absent."""


@dataclass
class Merge:
    """Each side's changes are taken. Where both changed one thing differently, that is noted and the live one stays."""

    kept: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    def of(self, base: Any, file: Any, live: Any, at: Place) -> Any:
        sides = (base, file, live)
        if any(isinstance(side, Settings) for side in sides):
            return self._by_key(_or_empty(base), _or_empty(file), _or_empty(live), at)
        if all(isinstance(side, dict) for side in sides):
            return self._by_key(base, file, live, at)
        if live in (file, base):
            return file
        live_change = f"{_kind_of_change(base, live)} in the console or the API"
        if file == base:
            self.kept.append(f"{_describe_place(at)}: {live_change}")
        else:
            self.conflicts.append(
                f"{_describe_place(at)}: {_kind_of_change(base, file)} in the file, and {live_change}"
            )
        return live

    def _by_key(self, base: dict[str, Any], file: dict[str, Any], live: dict[str, Any], at: Place) -> dict[str, Any]:
        merged = {}
        for key in self._order(base, file, live, at):
            value = self.of(base.get(key, ABSENT), file.get(key, ABSENT), live.get(key, ABSENT), (*at, key))
            # Absent cells merge as empty ones, so a row of cells that one side dropped comes back as `{}`. It is
            # left out, or it would go on naming its operation or claim type. One that both sides still list stays.
            is_emptied = isinstance(file, Settings) and value == {} and not (key in file and key in live)
            if value is not ABSENT and not is_emptied:
                merged[key] = value
        return merged

    def _order(self, base: dict[str, Any], file: dict[str, Any], live: dict[str, Any], at: Place) -> list[str]:
        """Return the keys of both sides, in the order of whichever side has moved those that they share."""
        shared = file.keys() & live.keys()
        was = [key for key in base if key in shared]
        wanted = [key for key in file if key in shared]
        now = [key for key in live if key in shared]
        if isinstance(file, Ranking):
            follows_file = self.of(was, wanted, now, (*at, "(their order)")) == wanted
        else:
            follows_file = wanted == now or wanted != was
        return _interleaved(list(file), live) if follows_file else _interleaved(list(live), file)


def _or_empty(side: Any) -> Any:
    return Settings() if side is ABSENT else side


def _interleaved(leading: Sequence[str], other: Iterable[str]) -> list[str]:
    """Return the leading keys, with each that only the other side has after the key that it follows there."""
    known = set(leading)
    followers = defaultdict[str | None, list[str]](list)
    anchor = None
    for key in other:
        if key in known:
            anchor = key
        else:
            followers[anchor].append(key)
    keys = list(followers[None])
    for leader in leading:
        keys += [leader, *followers[leader]]
    return keys


def _kind_of_change(base: Any, value: Any) -> str:
    if base is ABSENT:
        return "added"
    return "removed" if value is ABSENT else "changed"


def _describe_place(at: Place) -> str:
    return " ".join(at)
