"""Guarding an answer while it is being written."""

import re
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Iterator
from typing import Generic, TypeVar

from truthlock_client.shapes import Guarded, Released

ChunksT = TypeVar("ChunksT")

_NEW_SENTENCE = re.compile(r"""[.!?。！？]["'”’)*_`\]]*\s+\S|[。！？]\S|\n\s*\S""")
"""Only a hint of when to ask. The server says where a sentence ends."""
_LOOK_BACK = 20


class _Stream(Generic[ChunksT]):
    result: Guarded
    """The decision on the whole answer. It is set once the stream has ended."""

    def __init__(self, chunks: ChunksT, *, is_shadow: bool) -> None:
        self._chunks = chunks
        self._is_shadow = is_shadow
        self._answer = ""
        self._shown = ""
        self._is_held = False

    @property
    def is_retracted(self) -> bool:
        """Whether the whole answer's record took back something that was shown. Then show `result.text` instead."""
        return not self.result.text.startswith(self._shown)

    def _is_due(self, chunk: str) -> bool:
        start = max(0, len(self._answer.rstrip()) - _LOOK_BACK)
        before = len(self._answer)
        self._answer += chunk
        return not self._is_held and any(found.end() > before for found in _NEW_SENTENCE.finditer(self._answer, start))

    def _all(self) -> Released:
        return Released(released=len(self._answer), is_held=False)

    def _release(self, reply: Released) -> str:
        new = self._answer[len(self._shown) : reply.released]
        self._shown = self._shown + new
        self._is_held = reply.is_held
        return new

    def _rest(self, result: Guarded) -> str:
        self.result = result
        return "" if self.is_retracted else result.text[len(self._shown) :]


class GuardedStream(_Stream[Iterable[str]]):
    def __init__(
        self,
        chunks: Iterable[str],
        release: Callable[[str, int], Released],
        guard: Callable[[str], Guarded],
        *,
        is_shadow: bool,
    ) -> None:
        super().__init__(chunks, is_shadow=is_shadow)
        self._ask = release
        self._guard = guard

    def __iter__(self) -> Iterator[str]:
        for chunk in self._chunks:
            if self._is_due(chunk) or self._is_shadow:
                reply = self._all() if self._is_shadow else self._ask(self._answer, len(self._shown))
                if text := self._release(reply):
                    yield text
        if text := self._rest(self._guard(self._answer)):
            yield text


class AsyncGuardedStream(_Stream[AsyncIterable[str]]):
    def __init__(
        self,
        chunks: AsyncIterable[str],
        release: Callable[[str, int], Awaitable[Released]],
        guard: Callable[[str], Awaitable[Guarded]],
        *,
        is_shadow: bool,
    ) -> None:
        super().__init__(chunks, is_shadow=is_shadow)
        self._ask = release
        self._guard = guard

    async def __aiter__(self) -> AsyncIterator[str]:
        async for chunk in self._chunks:
            if self._is_due(chunk) or self._is_shadow:
                reply = self._all() if self._is_shadow else await self._ask(self._answer, len(self._shown))
                if text := self._release(reply):
                    yield text
        if text := self._rest(await self._guard(self._answer)):
            yield text
