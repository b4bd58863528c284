"""Every setting that an operator can change, read from TRUTHLOCK_* variables. docs/reference/settings.md lists them."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, FilePath, PositiveInt

from truthlock.core.destinations import AllowedHost
from truthlock.core.errors import InvalidInputError
from truthlock.core.grants import OWN_FOLDER, split_owner
from truthlock.core.limits import Limits
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import FieldError, parse

PREFIX = "TRUTHLOCK_"
SECRET_KEY_FILE = "secret-key"

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_NEEDS = {"oidc_issuer": ("oidc_client_id", "oidc_client_secret"), "smtp_url": ("public_url",)}
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
LOOPBACK_HOSTS = (".localhost", "127.0.0.1", "[::1]")
"""As Django matches a `Host` header. The first stands for `localhost` and every name under it."""


def _split(value: Any) -> list[str]:
    return [entry.strip() for entry in str(value).split(",") if entry.strip()]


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


def _proxy_url(url: str) -> str:
    with suppress(ValueError):  # A port that is no number.
        parts = urlsplit(url)
        if parts.scheme == "http" and parts.hostname and parts.port != 0 and parts.path in ("", "/"):
            return url
    raise ValueError("write http://HOST:PORT, or http://USER:PASSWORD@HOST:PORT")


def _private_hosts(entries: tuple[str, ...]) -> tuple[str, ...]:
    for entry in entries:
        AllowedHost.read(split_owner(entry)[1])
    return entries


def _folders(value: str) -> list[str]:
    entries = [entry for entry in value.split(os.pathsep) if entry]
    for owner, folder in map(split_owner, entries):
        if owner is None and OWN_FOLDER not in folder:
            raise ValueError(
                f"say whose {folder} is. Write SLUG={folder} for one organization, *={folder} to share it among all, "
                f"or put {OWN_FOLDER} in its path"
            )
    return entries


Hosts = Annotated[tuple[str, ...], BeforeValidator(lambda value: _split(value.lower()))]
Folders = Annotated[tuple[str, ...], BeforeValidator(_folders)]


class Environment(BaseModel):
    home: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] = Field(
        default_factory=lambda: user_data_path("truthlock", appauthor=False)
    )
    secret_key: str | None = Field(None, min_length=32)
    earlier_secret_keys: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()
    backup_passphrase: str | None = Field(None, min_length=16)
    public_url: WebUrl | None = None
    allowed_hosts: Hosts = ()
    allowed_private_hosts: Annotated[Hosts, AfterValidator(_private_hosts)] = ()
    outbound_proxy: Annotated[str, AfterValidator(_proxy_url)] | None = None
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
    peer_trust_roots: Annotated[tuple[FilePath, ...], BeforeValidator(_split)] = ()
    run_code: bool = False
    activity_days: int = Field(730, ge=1, le=36_500)
    limits: Limits = Limits()

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        given = {key.removeprefix(PREFIX).lower(): value for key, value in environ.items() if key.startswith(PREFIX)}
        values: dict[str, Any] = {name: value for name, value in given.items() if value}
        variables = {limit.name: f"max_{limit.name}" for limit in fields(Limits)}
        values["limits"] = {limit: values[variable] for limit, variable in variables.items() if variable in values}
        try:
            environment = parse(cls, values)
        except FieldError as error:
            name = "_".join(map(str, error.path)).replace("limits_", "max_")
            raise InvalidInputError(f"{PREFIX}{name.upper()}: {error.problem}.") from None
        for name, needed in _NEEDS.items():
            missing = [PREFIX + other.upper() for other in needed if other not in values]
            if name in values and missing:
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
        hosts = [*LOOPBACK_HOSTS, *self.allowed_hosts]
        if public_host := urlsplit(self.public_url or "").hostname:
            hosts.append(f"[{public_host}]" if ":" in public_host else public_host)
        return hosts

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
        for owner, place in map(split_owner, self.allowed_private_hosts):
            allowed = AllowedHost.read(place)
            if allowed.is_every_address:
                yield f"{PREFIX}ALLOWED_PRIVATE_HOSTS opens every private address."
            elif allowed.is_loopback:
                continue  # It opens no other machine, and the guard keeps the installation's own ports closed.
            elif owner is None or allowed.port is None:
                yield (
                    f"{PREFIX}ALLOWED_PRIVATE_HOSTS must say who may reach {place}, and on which port. "
                    "Write SLUG=HOST:PORT, with * for every organization or every port."
                )
        shared = {"DATABASE_URL": self.database_url, "S3_BUCKET": self.s3_bucket, "SIGNER=kms": self.signer == "kms"}
        for name, is_set in shared.items():
            if self.redis_url and not is_set:
                yield f"{PREFIX}REDIS_URL needs {PREFIX}{name}, since a worker cannot read another machine's files."

    def former_keys(self) -> tuple[str, ...]:
        """Return the keys that credentials may have been stored with, before TRUTHLOCK_SECRET_KEY was as it is."""
        if self.secret_key:
            with suppress(OSError):  # The home folder need not have made a key of its own.
                return (*self.earlier_secret_keys, (self.home / SECRET_KEY_FILE).read_text().strip())
        return self.earlier_secret_keys

    def proposed_secret_key(self) -> str:
        """Write nothing. A new key is kept when the home folder is made, unless another process's is there first."""
        try:
            return self.secret_key or (self.home / SECRET_KEY_FILE).read_text().strip()
        except FileNotFoundError:
            return secrets.token_urlsafe(48)
        except OSError as error:
            raise unusable_home(self.home, error) from None


def unusable_home(home: Path, error: OSError) -> InvalidInputError:
    return InvalidInputError(f"{PREFIX}HOME: {home} cannot be used: {error.strerror}.")
