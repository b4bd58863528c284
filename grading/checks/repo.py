"""Whether a string or a pattern is in a code base. Only the folders that the operator lists are ever read."""

import os
import re
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import re2  # type: ignore[import-untyped]

from connectors.reading import Fault, UnreadableFileError
from connectors.reading.decoding import decode
from grading.check_results import CheckResult, Method
from truthlock.core.grants import is_hidden

FILE_SEARCH = Method("file_search")

MOST_HITS = 5
SECONDS = 10
LARGEST_FILE = 10_000_000

_LONGEST_SHOWN = 300
# RE2's time is at most the size of its program times the length of the text, so both are bounded.
_LARGEST_PROGRAM = 2_000
_LONGEST_LINE = 50_000
_HISTORIES = (".git", ".hg", ".svn")
"""These are no part of the code, so a search that skips them has missed nothing."""
_LINE_BREAK = re.compile(r"\n|\\n|\(\?[imU]*s")


class _OutOfTimeError(Exception):
    pass


def check_repo(pattern: str, path: str, *, regex: bool, roots: Sequence[Path], private: Path) -> CheckResult:
    """`private` is TruthLock's own folder, which is left out even if a root holds it."""
    if not roots:
        return FILE_SEARCH.unverifiable("No folder may be searched. The operator lists them in TRUTHLOCK_REPO_ROOTS.")
    if not (targets := list(_targets(path, roots, private.resolve()))):
        # One message for every case, so that it tells nothing of what lies outside.
        return FILE_SEARCH.unverifiable("There is no such path in the folders that TRUTHLOCK_REPO_ROOTS lists.")
    try:
        search = _Search(_plain(pattern), regex, private.resolve())
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        return FILE_SEARCH.unverifiable(f"The pattern is not one that RE2 can run: {cause}.")
    if regex and _LINE_BREAK.search(pattern):
        search.gap = "a regular expression is matched line by line, and this one may span lines"
    if not all(map(os.path.exists, roots)):
        search.gap = "a folder that TRUTHLOCK_REPO_ROOTS lists is missing"
    try:
        for root, target in targets:
            search.within(target, root)
    except _OutOfTimeError:
        search.gap = f"the search stopped after {SECONDS} seconds"
    if search.hits:
        return FILE_SEARCH.checked("The pattern was found.", "\n".join(search.hits))
    if search.gap or not search.searched:
        return FILE_SEARCH.unverifiable(f"It was not found, but {search.gap or 'there is no text file to search'}.")
    return FILE_SEARCH.refuted(f"No text file holds it. Files searched: {search.searched:,}.")


def _targets(path: str, roots: Sequence[Path], private: Path) -> Iterator[tuple[Path, Path]]:
    for listed in roots:
        with suppress(OSError, RuntimeError, ValueError):  # No access, a loop of links, or no path at all.
            root = listed.resolve()
            target = (root / path).resolve(strict=True)
            is_private = any(_is_same(folder, private) for folder in (target, *target.parents))
            if not is_hidden(target.relative_to(root)) and not is_private:
                yield root, target


def _is_same(path: Path, other: Path) -> bool:
    """Where a file system ignores case, one folder has many names."""
    return other.exists() and path.samefile(other)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def _matcher(pattern: str) -> Callable[[bytes], object]:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 1 << 20
    compiled = re2.compile(pattern.encode(), options)
    if compiled.programsize > _LARGEST_PROGRAM:
        raise re2.error("it is too large")
    if compiled.search(b"") and compiled.search(b"\0"):
        raise re2.error("it matches every line")
    search: Callable[[bytes], object] = compiled.search
    return search


class _Search:
    def __init__(self, pattern: str, regex: bool, private: Path) -> None:
        self._literal = pattern
        self._matches = _matcher(pattern) if regex else None
        self._private = private
        self._ends = time.monotonic() + SECONDS
        self.hits: list[str] = []
        self.searched = 0
        self.gap = ""
        """What was left unread, so that finding nothing proves nothing."""

    def within(self, target: Path, root: Path) -> None:
        waiting = [target]
        while waiting and len(self.hits) < MOST_HITS:
            self._keep_time()
            path = waiting.pop()
            name = os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")
            try:
                if path.name in _HISTORIES or path.is_symlink() or _is_same(path, self._private):
                    continue
                if is_hidden(path.relative_to(root)):
                    self.gap = "hidden files and folders are never read"
                elif path.is_dir():
                    waiting += sorted(path.iterdir(), reverse=True)
                elif path.is_file() and (text := self._text(path, name)) is not None:
                    self._search(text, name)
            except OSError:
                self.gap = f"{name} could not be read"

    def _text(self, path: Path, name: str) -> str | None:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        try:
            text = decode(data[:LARGEST_FILE])
        except UnreadableFileError as error:
            if error.code == Fault.DAMAGED:  # It is binary.
                return None
            text = data.decode(errors="replace")
        if len(data) > LARGEST_FILE:
            self.gap = f"only the first {LARGEST_FILE:,} bytes of {name} were read"
        return _plain(text.removeprefix("\ufeff"))

    def _search(self, text: str, name: str) -> None:
        self.searched += 1
        for number, line in self._matching_lines(text, name) if self._matches else self._holding_lines(text):
            self.hits.append(f"{name}:{number}: {line.strip()[:_LONGEST_SHOWN]}")
            if len(self.hits) == MOST_HITS:
                return

    def _holding_lines(self, text: str) -> Iterator[tuple[int, str]]:
        end = -1
        while (at := text.find(self._literal, end + 1)) >= 0:
            start = text.rfind("\n", 0, at) + 1
            end = f"{text}\n".find("\n", at)
            yield text.count("\n", 0, at) + 1, text[max(start, at - _LONGEST_SHOWN // 2) : end]

    def _matching_lines(self, text: str, name: str) -> Iterator[tuple[int, str]]:
        assert self._matches
        for number, line in enumerate(text.encode().splitlines(), 1):
            self._keep_time()
            if len(line) > _LONGEST_LINE:
                self.gap = f"line {number} of {name} is too long for a regular expression"
            elif self._matches(line):
                yield number, line.decode()

    def _keep_time(self) -> None:
        if time.monotonic() > self._ends:
            raise _OutOfTimeError
