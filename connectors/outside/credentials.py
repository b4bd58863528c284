"""A connector's secrets: at hand while it searches, and kept out of what it returns, even if a store repeats them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from urllib.parse import quote

from connectors.outside.spec import OutsideSpec
from connectors.passages import Hit
from orgs import secrets

_SHORTEST_IN_MESSAGES = 4
_SHORTEST_IN_EVIDENCE = 12
"""A shorter one could be an ordinary word or figure of the source."""

_at_hand: ContextVar[dict[str, str]] = ContextVar("keyring")


def reveal(text: str) -> str:
    """Fill in each `${NAME}`. With its keyring at hand, a search holds no database connection while it waits."""
    held = _at_hand.get({})
    return secrets.REFERENCE.sub(lambda reference: held.get(reference[1]) or secrets.reveal(reference[0]), text)


class ConnectorCredentials:
    def __init__(self, spec: OutsideSpec) -> None:
        names = set(secrets.REFERENCE.findall(spec.model_dump_json()))
        stored = secrets.stored_secrets() if names else {}
        self._values = {name: value for name, value in stored.items() if name in names}
        forms = [
            (form, f"${{{name}}}")
            for name, value in self._values.items()
            for form in (value.strip(), quote(value, safe=":/"), quote(value.strip(), safe=""))
        ]
        self._references = dict(sorted(forms, key=lambda pair: -len(pair[0])))

    @contextmanager
    def at_hand(self) -> Iterator[None]:
        token = _at_hand.set(self._values)
        try:
            yield
        finally:
            _at_hand.reset(token)

    def clean_message(self, text: str) -> str:
        return self._without(text, _SHORTEST_IN_MESSAGES)

    def clean_hit(self, hit: Hit) -> Hit:
        if not self._references:
            return hit
        passage = hit.passage
        clean = self._without
        return replace(
            hit,
            passage=replace(
                passage,
                text=clean(passage.text),
                lead_in=clean(passage.lead_in),
                headings=tuple(map(clean, passage.headings)),
                table_header=tuple(map(clean, passage.table_header)),
            ),
            document=clean(hit.document),
            title=clean(hit.title),
            stamp=replace(hit.stamp, revision=hit.stamp.revision and clean(hit.stamp.revision)),
            url=self.clean_message(hit.url),
        )

    def _without(self, text: str, shortest: int = _SHORTEST_IN_EVIDENCE) -> str:
        for secret, reference in self._references.items():
            if len(secret) >= shortest:
                text = text.replace(secret, reference)
        return text
