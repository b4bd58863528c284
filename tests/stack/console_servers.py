"""What stands around the console: a proxy that ends TLS, a mail server and an OpenID provider."""

import json
import shutil
from datetime import timedelta
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote

import httpx
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.proofs.anchors.services import Certifier, new_key, pem
from tests.stack.processes import INSTALLED, Process, free_port, is_listening, program


def write_certificate(folder, certifier):
    """Write `certificate.pem` and `key.pem`, for a server on loopback."""
    key = new_key()
    names = [x509.DNSName("localhost"), x509.IPAddress(ip_address("127.0.0.1"))]
    draft = certifier.draft(x509.Name.from_rfc4514_string("CN=Loopback"), key.public_key(), timedelta(days=1))
    certificate = certifier.sign(draft.add_extension(x509.SubjectAlternativeName(names), False))
    (folder / "certificate.pem").write_text(pem(certificate))
    (folder / "key.pem").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


class Caddy(Process):
    """It ends TLS for the server on `upstream_port`. It has no admin port, and asks no authority for anything."""

    CADDYFILE = """
    {
        admin off
        auto_https off
        ocsp_stapling off
        persist_config off
        storage file_system storage
        servers {
            protocols h1 h2
        }
    }

    https://localhost:{$PORT} {
        bind 127.0.0.1
        tls certificate.pem key.pem
        reverse_proxy 127.0.0.1:{$UPSTREAM_PORT}
    }
    """

    def __init__(self, upstream_port):
        super().__init__([program("caddy"), "run", "--config", "Caddyfile"])
        self._environ = {
            "PORT": str(self.port),
            "UPSTREAM_PORT": str(upstream_port),
            "XDG_CONFIG_HOME": str(self.folder),
            "XDG_DATA_HOME": str(self.folder),
        }
        (self.folder / "Caddyfile").write_text(self.CADDYFILE)
        write_certificate(self.folder, Certifier("Proxy"))

    @property
    def url(self):
        return f"https://localhost:{self.port}"


class Mailpit(Process):
    """It takes mail only after STARTTLS and a login, and passes none on."""

    USER = "console@example.com"
    PASSWORD = "p@ss/word#1"

    def __init__(self):
        self.smtp_port = free_port()
        command = [
            program("mailpit"),
            "--listen=127.0.0.1:{port}",
            f"--smtp=127.0.0.1:{self.smtp_port}",
            "--database=mail.db",
            "--smtp-auth-file=logins",
            "--smtp-tls-cert=certificate.pem",
            "--smtp-tls-key=key.pem",
            "--smtp-require-starttls",
            "--smtp-disable-rdns",
            "--disable-version-check",
        ]
        super().__init__(command)
        self._certifier = Certifier("Mail")
        (self.folder / "root.pem").write_text(pem(self._certifier.root))
        self._configure(self.PASSWORD, self._certifier)

    @property
    def settings(self):
        """What an installation needs, to send its mail here."""
        login = f"{quote(self.USER, safe='')}:{quote(self.PASSWORD, safe='')}"
        return {
            "TRUTHLOCK_SMTP_URL": f"smtp+tls://{login}@127.0.0.1:{self.smtp_port}",
            "SSL_CERT_FILE": str(self.folder / "root.pem"),
        }

    def is_ready(self):
        return super().is_ready() and is_listening(self.smtp_port)

    def restart(self, *, password=PASSWORD, certifier=None):
        self.stop()
        self._configure(password, certifier or self._certifier)
        self.start()

    def messages_to(self, address):
        """Return them as Mailpit's API does, the newest first."""
        found = self._get("search", query=f"to:{address}")["messages"]
        return [self._get(f"message/{summary['ID']}") for summary in found]

    def _configure(self, password, certifier):
        (self.folder / "logins").write_text(f"{self.USER}:{password}\n")
        write_certificate(self.folder, certifier)

    def _get(self, path, **query):
        return httpx.get(f"{self.url}/api/v1/{path}", params=query, trust_env=False).raise_for_status().json()


class OpenIdProvider(Process):
    """oidc-provider, with the console at `site_url` as its one client. It refuses a sign-in that has no PKCE."""

    CLIENT_ID = "console"
    CLIENT_SECRET = "a secret for tests"

    def __init__(self, site_url):
        packages = INSTALLED / "openid" / "node_modules"
        if not packages.exists():
            raise FileNotFoundError("oidc-provider is not installed. Run `make servers`.")
        super().__init__([program("node"), "openid_provider.mjs", "{port}"])
        shutil.copy(Path(__file__).with_name("openid_provider.mjs"), self.folder)
        (self.folder / "node_modules").symlink_to(packages)
        client = {
            "client_id": self.CLIENT_ID,
            "client_secret": self.CLIENT_SECRET,
            "redirect_uris": [f"{site_url}/account/oidc/sso/login/callback/"],
        }
        (self.folder / "client.json").write_text(json.dumps(client))
        self._accounts = {}

    @property
    def settings(self):
        """What an installation needs, to have people sign in here."""
        return {
            "TRUTHLOCK_OIDC_ISSUER": self.url,
            "TRUTHLOCK_OIDC_CLIENT_ID": self.CLIENT_ID,
            "TRUTHLOCK_OIDC_CLIENT_SECRET": self.CLIENT_SECRET,
        }

    def add_account(self, address, *, verified=True):
        """Return its login. The address is only in the user info, as the standard has it."""
        return self._add(userinfo={"email": address, "email_verified": verified}, id_token={})

    def add_entra_account(self, address, **optional_claims):
        """Return its login. Entra never sends `email_verified`, and has its optional claims only in the ID token."""
        return self._add(userinfo={"email": address}, id_token={"email": address} | optional_claims)

    def _add(self, **claims):
        login = f"login-{len(self._accounts)}"
        self._accounts[login] = claims
        (self.folder / "accounts.json").write_text(json.dumps(self._accounts))
        return login
