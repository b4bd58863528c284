import json

import pytest

from tests.integrations.environments import HERE, run_in
from tests.sdk.building import unpacked_wheel
from tests.sdk.live import serving, working


@pytest.fixture(scope="package")
def site(migrated_database):
    with serving() as url:
        yield url


@pytest.fixture
def run_program(site, tenant, server, tmp_path):
    """Run one of programs/ against a live TruthLock. At `down`, it finds one that is out of order."""
    server.answer = lambda request: (503, {})

    def run(environment, **given):
        script = HERE / "programs" / f"with_{environment}.py"
        given = json.dumps(given | {"down": server.url})
        access = {"TRUTHLOCK_URL": site, "TRUTHLOCK_KEY": tenant.key("application")}
        with working(tenant):
            done = run_in(environment, script, unpacked_wheel(tmp_path), tmp_path, given, **access)
        return json.loads(done.stdout)

    return run
