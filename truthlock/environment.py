"""Every setting that an operator can change, read from TRUTHLOCK_* variables. docs/settings.md lists them."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, PositiveInt

from truthlock.core.errors import InvalidInputError
from truthlock.core.files import write_once
from truthlock.core.limits import Limits
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import MisplacedError, parse

PREFIX = "TRUTHLOCK_"
SECRET_KEY_FILE = "secret-key"

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_NEEDS = {"oidc_issuer": ("oidc_client_id", "oidc_client_secret"), "smtp_url": ("public_url",)}
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def _split(value: Any) -> list[str]:
    return [each.strip().lower() for each in str(value).split(",") if each.strip()]


def _scheme(*schemes: str) -> Callable[[str], str]:
    def check(url: str) -> str:
        if url.partition("://")[0] not in schemes:
            raise ValueError(f"this must start with {schemes[0]}://")
        return url

    return check


def _smtp_url(url: str) -> str:
    with suppress(ValueError):  # A port that is no number.
        if (parts := urlsplit(url)).scheme in SMTP_PORTS and parts.hostname and parts.port != 0:
            return url
    raise ValueError("write smtp+tls://USER:PASSWORD@HOST, or smtps://, or smtp://")


Hosts = Annotated[tuple[str, ...], BeforeValidator(_split)]
Folders = Annotated[tuple[Path, ...], BeforeValidator(lambda value: [each for each in value.split(os.pathsep) if each])]


class Environment(BaseModel):
    home: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] = Field(
        default_factory=lambda: user_data_path("truthlock", appauthor=False)
    )
    secret_key: str | None = Field(None, min_length=32)
    public_url: WebUrl | None = None
    allowed_hosts: Hosts = ()
    allowed_private_hosts: Hosts = ()
    proxies: int = Field(0, ge=0)
    workers: PositiveInt = 2
    database_url: Annotated[str, AfterValidator(_scheme("postgresql", "postgres"))] | None = None
    database_connections: int = Field(10, ge=2)
    redis_url: Annotated[str, AfterValidator(_scheme("redis", "rediss"))] | None = None
    s3_bucket: str | None = None
    s3_endpoint_url: WebUrl | None = None
    signer: Literal["file", "kms"] = "file"
    kms_endpoint_url: WebUrl | None = None
    metrics_token: str | None = Field(None, min_length=16)
    otlp_endpoint: WebUrl | None = None
    log_format: Literal["plain", "json"] | None = None
    entailment_model: str | None = None
    embedding_model: str | None = None
    smtp_url: Annotated[str, AfterValidator(_smtp_url)] | None = None
    email_from: str | None = None
    oidc_issuer: WebUrl | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    oidc_name: str = "Single sign-on"
    connector_folders: Folders = ()
    repo_roots: Folders = ()
    run_code: bool = False
    limits: Limits = Limits()

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        given = {key.removeprefix(PREFIX).lower(): value for key, value in environ.items() if key.startswith(PREFIX)}
        values: dict[str, Any] = {name: value for name, value in given.items() if value}
        values["limits"] = {
            each.name: values[name] for each in fields(Limits) if (name := f"max_{each.name}") in values
        }
        try:
            environment = parse(cls, values)
        except MisplacedError as error:
            name = "_".join(map(str, error.path)).replace("limits_", "max_")
            raise InvalidInputError(f"{PREFIX}{name.upper()}: {error.problem}.") from None
        for name, needed in _NEEDS.items():
            if name in values and (missing := [PREFIX + each.upper() for each in needed if each not in values]):
                raise InvalidInputError(f"{PREFIX}{name.upper()} needs {' and '.join(missing)}.")
        if hazards := list(environment._hazards()):
            raise InvalidInputError("\n- ".join(["These settings are unsafe in production:", *hazards]))
        return environment

    @property
    def is_production(self) -> bool:
        return bool(self.database_url or self.redis_url)

    @property
    def hosts(self) -> list[str]:
        """The names that requests may be addressed to."""
        public_host = urlsplit(self.public_url or "").hostname
        return list(self.allowed_hosts) or [public_host if self.is_production and public_host else "*"]

    def _hazards(self) -> Iterator[str]:
        if not self.is_production:
            return
        site = urlsplit(self.public_url or "")
        if not self.secret_key:
            yield f"{PREFIX}SECRET_KEY is not set, so each machine would make up its own."
        elif len(self.secret_key) < 50 or len(set(self.secret_key)) < 10:
            yield f"{PREFIX}SECRET_KEY is easy to guess. Use the output of `openssl rand -base64 48`."
        if site.scheme != "https" and site.hostname not in _LOOPBACK:
            yield f"{PREFIX}PUBLIC_URL must be the https address at which callers reach the service."
        if site.scheme == "https" and not self.proxies:
            yield f"{PREFIX}PROXIES must be the number of proxies in front, one of which ends TLS."
        if "*" in self.allowed_hosts:
            yield f"{PREFIX}ALLOWED_HOSTS must name hosts, and not be *."
        if {"0.0.0.0/0", "::/0"}.intersection(self.allowed_private_hosts):
            yield f"{PREFIX}ALLOWED_PRIVATE_HOSTS opens every private address to every tenant."
        shared = {"DATABASE_URL": self.database_url, "S3_BUCKET": self.s3_bucket, "SIGNER=kms": self.signer == "kms"}
        for name, is_set in shared.items():
            if self.redis_url and not is_set:
                yield f"{PREFIX}REDIS_URL needs {PREFIX}{name}, since a worker cannot read another machine's files."

    def prepare_home(self) -> str:
        """Make the home folder if it is new, and return the installation's secret key."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.secret_key:
                return self.secret_key
            write_once(self.home / SECRET_KEY_FILE, secrets.token_urlsafe(48).encode())
            return (self.home / SECRET_KEY_FILE).read_text().strip()
        except OSError as error:
            raise InvalidInputError(f"{PREFIX}HOME: {self.home} cannot be used: {error.strerror}.") from None
