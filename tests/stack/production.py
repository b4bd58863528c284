"""A whole installation on loopback. `python -m tests.stack.production` runs one until it is interrupted."""

import json
import os
import secrets
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import httpx

from tests.stack.processes import Process, free_port
from tests.stack.servers import AWS_ENVIRON, Minio, Moto, Postgres, Redis

ROOT = Path(__file__).parents[2]
REAL = [sys.executable, "-m", "interfaces"]
STAND_INS = [sys.executable, "-m", "tests.stack.stand_ins"]


class Services(ExitStack):
    """The four servers. They hold any number of installations, one at a time in Redis."""

    def __init__(self, *, durable=False):
        super().__init__()
        self._durable = durable
        self._numbers = count()

    def __enter__(self):
        with ExitStack() as started:
            self.postgres = started.enter_context(Postgres(durable=self._durable))
            self.redis = started.enter_context(Redis())
            self.minio = started.enter_context(Minio())
            self.moto = started.enter_context(Moto())
            self.push(started.pop_all())
        return self

    def new_environ(self):
        """Return the settings of an empty installation."""
        name = f"truthlock{next(self._numbers)}"
        self.minio.client("s3").create_bucket(Bucket=name)
        return AWS_ENVIRON | {
            "TRUTHLOCK_SECRET_KEY": secrets.token_urlsafe(48),
            "TRUTHLOCK_DATABASE_URL": self.postgres.create_database(name),
            "TRUTHLOCK_REDIS_URL": self.redis.url,
            "TRUTHLOCK_S3_BUCKET": name,
            "TRUTHLOCK_S3_ENDPOINT_URL": self.minio.url,
            "TRUTHLOCK_SIGNER": "kms",
            "TRUTHLOCK_KMS_ENDPOINT_URL": self.moto.url,
        }


class Worker(Process):
    def start(self):
        self._starts = self.log.count("Working on") if (self.folder / "log").exists() else 0
        super().start()

    def is_ready(self):
        return self.log.count("Working on") > self._starts


class Web(Process):
    """An open port says nothing, since `truthlock serve` tries its port for a moment before it starts."""

    def is_ready(self):
        with suppress(httpx.HTTPError):
            return httpx.get(f"{self.url}/health", trust_env=False).is_success


class Installation(ExitStack):
    """The product, driven from outside. With no `environ` it is the embedded default."""

    def __init__(self, environ=None, command=STAND_INS, port=None):
        super().__init__()
        self.port = port or free_port()
        self._command = command
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="truthlock-home-")))
        self.url = f"http://127.0.0.1:{self.port}"
        self.environ = (
            dict.fromkeys((name for name in os.environ if name.startswith("TRUTHLOCK_")), "")
            | {
                "PYTHONPATH": str(ROOT),
                "TRUTHLOCK_HOME": str(self.home),
                "TRUTHLOCK_PUBLIC_URL": self.url,
                "TRUTHLOCK_ALLOWED_PRIVATE_HOSTS": "*=127.0.0.1:*",
            }
            | (environ or {})
        )

    def run(self, *arguments):
        command = [*self._command, *map(str, arguments)]
        return subprocess.run(command, env=os.environ | self.environ, capture_output=True, text=True)

    def output(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def serve(self, *options):
        command = [*self._command, "serve", "--port", "{port}", *options]
        return self.enter_context(Web(command, port=self.port, environ=self.environ))

    def work(self, *options):
        return self.enter_context(Worker([*self._command, "worker", *options], environ=self.environ))

    def create_org(self, file):
        """Apply an organization's file, and return an HTTP client with its admin key."""
        (self.home / "org.json").write_text(json.dumps(file))
        self.output("apply", self.home / "org.json")
        return self.client(self.output("keys", "create", "--org", file["org"]["slug"], "--role", "admin"))

    def client(self, key):
        headers = {"Authorization": f"Bearer {key}", "Accept": "application/json"}
        limits = httpx.Limits(max_connections=None)
        return self.enter_context(
            httpx.Client(base_url=self.url, headers=headers, timeout=90, limits=limits, trust_env=False)
        )


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Services() as services, Installation(services.new_environ(), REAL) as site:
        site.work()
        site.serve()
        settings = {name: value for name, value in site.environ.items() if value and name != "PYTHONPATH"}
        print("\n".join(f"export {name}={shlex.quote(value)}" for name, value in settings.items()))
        print(f"# Serving on {site.url}. Paste the above into another shell. Ctrl-C stops and deletes it.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
