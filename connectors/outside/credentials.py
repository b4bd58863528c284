"""A connector's secrets: loaded before it searches, and removed from what it returns in case a store repeats them."""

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

_loaded: ContextVar[dict[str, str]] = ContextVar("credentials")


def reveal(text: str) -> str:
    """Fill in each `${NAME}`. Secrets that were loaded beforehand spare a search a database connection."""
    held = _loaded.get({})
    return secrets.REFERENCE.sub(lambda reference: held.get(reference[1]) or secrets.reveal(reference[0]), text)


class ConnectorCredentials:
    def __init__(self, spec: OutsideSpec) -> None:
        names = set(secrets.REFERENCE.findall(spec.model_dump_json()))
        stored = secrets.stored_secrets() if names else {}
        self._values = {name: value for name, value in stored.items() if name in names}
        forms = []
        for name, value in self._values.items():
            for form in (value.strip(), quote(value, safe=":/"), quote(value.strip(), safe="")):
                forms.append((form, f"${{{name}}}"))
        # The longest come first, in case one secret contains another.
        self._references = dict(sorted(forms, key=lambda pair: -len(pair[0])))

    @contextmanager
    def loaded(self) -> Iterator[None]:
        token = _loaded.set(self._values)
        try:
            yield
        finally:
            _loaded.reset(token)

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
