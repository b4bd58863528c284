"""The shell sample that sets up an installation of its own, which is slow."""

from contextlib import suppress

import httpx
import pytest

from tests.docs.kit import Shell, shown, swapped
from tests.integrations.environments import refused_hosts
from tests.production.calls import org_file, verify
from tests.stack.processes import Process, wait_until
from tests.stack.production import Installation, Services
from tests.tenants import CHARGE

pytestmark = pytest.mark.service


class BehindProxy(Process):
    HEADERS = {"Host": "truthlock.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.1"}

    def is_ready(self):
        with suppress(httpx.HTTPError):
            return httpx.get(f"{self.url}/health", headers=self.HEADERS, trust_env=False).is_success


@shown("docs/reference/operations.md", "truthlock worker")
def test_production_starts_and_grades(sample, tmp_path):
    with Services() as services, Installation(settings := services.new_environ()) as site:
        shell = Shell(site, tmp_path)
        # Only the addresses of the stand-ins for AWS are not the sample's to set.
        shell.environ |= {name: "" for name in settings if name.startswith("TRUTHLOCK_") and "ENDPOINT" not in name}
        shell.save("secret-key", settings["TRUTHLOCK_SECRET_KEY"])
        swaps = {
            "postgresql://truthlock@db/truthlock": settings["TRUTHLOCK_DATABASE_URL"],
            "redis://redis": settings["TRUTHLOCK_REDIS_URL"],
            "my-bucket": settings["TRUTHLOCK_S3_BUCKET"],
            "--host 0.0.0.0": f"--host 127.0.0.1 --port {site.port}",
        }
        site.environ["AWS_DEFAULT_REGION"] = "eu-west-1"
        running = shell.serve(swapped(sample.code, swaps), BehindProxy)
        wait_until(
            lambda: all(f"on the {queue} jobs" in running.log for queue in ("interactive", "background")), "workers"
        )
        api = site.create_org(org_file("plant"))
        api.headers.update(BehindProxy.HEADERS)
        record = verify(api, CHARGE)
    assert record["grade"] == "verified"
    assert record["attestation"]["verify_url"].startswith("https://truthlock.example/verify/")
    assert refused_hosts(tmp_path) == []
