"""The `anchors` section of the organization file."""

from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from orgs.config import Section
from orgs.secrets import SecretReference
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import AnyText, FieldError, Spec
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.errors import UnreadableError

KINDS = {
    "rfc3161_primary": "rfc3161",
    "rfc3161_secondary": "rfc3161",
    "rekor": "rekor",
    "opentimestamps": "opentimestamps",
    "kpp": "kpp",
}
"""Each anchor's name, and the kind of proof that it gives."""


def _certificates(text: str) -> str:
    certificates = [authority.certificate for authority in _roots_in(text).timestampers]
    if not any(certificate.subject == certificate.issuer for certificate in certificates):
        raise ValueError("give the authority's root certificate itself, as PEM text")
    return text


def _public_key(text: str) -> str:
    if not _roots_in(text).logs:
        raise ValueError("give the log's public key itself, as PEM text")
    return text


def _roots_in(text: str) -> Roots:
    roots = Roots()
    with suppress(UnreadableError):
        roots.add(text.encode())
        return roots
    return Roots()


class Authority(Spec):
    url: WebUrl
    roots: Annotated[AnyText, AfterValidator(_certificates)]
    """Required, since many authorities answer over plain HTTP."""


class Keyless(Spec):
    fulcio_url: WebUrl = "https://fulcio.sigstore.dev"
    token: SecretReference
    """An OIDC identity token or, with `token_url`, the bearer token that fetches one."""
    token_url: WebUrl | None = None


class Rekor(Spec):
    url: WebUrl = "https://rekor.sigstore.dev"
    version: int = Field(1, ge=1, le=2)
    log_key: Annotated[AnyText, AfterValidator(_public_key)] | None = None
    timestamps: Authority | None = None
    keyless: Keyless | None = None

    @model_validator(mode="after")
    def _check_time(self) -> Self:
        if self.version == 2 and self.timestamps is None:
            raise FieldError(("timestamps",), "this is required, since version 2 of Rekor signs no time")
        return self


class OpenTimestamps(Spec):
    calendars: tuple[WebUrl, ...] = Field(
        (
            "https://a.pool.opentimestamps.org",
            "https://b.pool.opentimestamps.org",
            "https://a.pool.eternitywall.com",
            "https://ots.btc.catallaxy.com",
        ),
        min_length=1,
        max_length=10,
    )


class Kpp(Spec):
    url: WebUrl = "https://kpp.kenosian.com"
    key: SecretReference


Service = Authority | Rekor | OpenTimestamps | Kpp


class Anchors(Spec):
    every_minutes: int = Field(10, ge=0, le=10_080)
    rfc3161_primary: Authority | None = None
    rfc3161_secondary: Authority | None = None
    rekor: Rekor | None = None
    opentimestamps: OpenTimestamps | None = None
    kpp: Kpp | None = None

    @field_validator(*KINDS, mode="before")
    @classmethod
    def _read_switch(cls, value: Any) -> Any:
        """`true` turns an anchor on with its defaults."""
        return {"true": {}, "false": None}.get(str(value).lower(), value)

    @property
    def services(self) -> dict[str, Service]:
        return {name: service for name in KINDS if (service := getattr(self, name))}


ANCHORS = Section("anchors", Anchors)
