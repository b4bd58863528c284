"""The one interface to every store of sources."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from connectors.passages import Hit
from truthlock.core.errors import UnavailableError

__all__ = ["Connector", "ConnectorUnavailableError"]


class ConnectorUnavailableError(UnavailableError):
    """The store could not be searched, which is never the same as finding nothing. The message holds no secret."""

    code = "connector_unavailable"


class Connector(Protocol):
    def search(self, query: str, *, limit: int) -> list[Hit]:
        """Return the passages most likely to bear on the query, best first, or raise ConnectorUnavailableError."""

    def health(self) -> None:
        """Raise ConnectorUnavailableError unless a search would work now."""


@runtime_checkable
class PassageIndex(Connector, Protocol):
    """A connector that holds whole documents here. It is cheap to search, and knows what stands beside a passage."""

    def around(self, hits: Sequence[Hit], *, reach: int) -> list[Hit]:
        """Return the passages of the same documents that are at most `reach` places from one of these."""
