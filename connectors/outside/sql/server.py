"""What PostgreSQL and MySQL share: the login, TLS, and a socket that the guard has opened.

Their drivers here are plain Python and take that socket. The C clients would resolve the host again, and would fall
back on the server's own environment, password files and Unix sockets.
"""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from connectors.base import ConnectorUnavailableError
from connectors.outside.resilience.deadlines import remaining
from connectors.outside.service import expected_shape, unavailable_as_connector
from connectors.outside.spec import Credential, Host
from orgs.outbound import guard
from truthlock.core.schema import Name, Spec


def _certificate(text: str) -> str:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, TypeError, ValueError):
        raise ValueError("this must be the certificate itself, in PEM form") from None
    return text


Port = Annotated[int, Field(ge=1, le=65_535)]


class DatabaseServer(Spec):
    host: Host
    port: Port
    database: Name
    user: Name
    password: Credential | None = None
    tls: Literal["verify", "require", "off"] = "verify"
    ca_certificate: Annotated[str, AfterValidator(_certificate)] | None = None

    @contextmanager
    def tunnel(self) -> Iterator[socket.socket]:
        with (
            unavailable_as_connector(),
            guard().tunnel(self.host, self.port, timeout=remaining()) as opened,
            expected_shape("The database"),
        ):
            yield opened

    def tls_context(self) -> ssl.SSLContext | None:
        if self.tls == "off":
            return None
        context = ssl.create_default_context(cadata=self.ca_certificate)
        if self.tls == "require":
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
        return context

    def broken(self, error: BaseException) -> ConnectorUnavailableError:
        """Say why a connection failed, in none of the driver's words."""
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in (error, error.__context__)):
            return ConnectorUnavailableError(f"The certificate of {self.host} is not trusted. Set `ca_certificate`.")
        advice = "" if self.tls == "off" else " If it has no TLS, set `tls: off`."
        return ConnectorUnavailableError(f"The connection to the database at {self.host} failed.{advice}")


def driver(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise ConnectorUnavailableError(f"The operator must install truthlock-server[{extra}].") from None
