"""The TypeScript client, installed as its page says from a clean copy of its folder, against a real server."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.docs.kit import find
from tests.integrations.environments import program_in
from tests.integrations.samples import ROOT
from tests.orgs.test_webhooks import SECRET, subscribe
from tests.reliance.gateways.test_guarding import GAP, WRONG
from tests.sdk.building import unpacked_wheel
from tests.sdk.live import working
from tests.tenants import CHARGE, SWITCH, Tenant, source

PAGE = "docs/reference/typescript.md"
FOLDER = "sdk/typescript"

# test/kit.ts has the same sentences.
SIGNS = "The R5 panel shows 🧊🧊🧊 when it is cold."
FAN = "The fan draws 90 W at full speed."

GIVEN = f"""
const question = "Tell me of the R5.", answer = "{CHARGE} {WRONG}";
const chunks = answer.split(/(?= )/);
"""
"""A sample stands alone, but for these names."""
DELIVER = """
for (const more of ["", " "]) {
  const { body, headers } = JSON.parse(process.env.DELIVERY!);
  console.log((await receive(new Request("http://127.0.0.1/", { method: "POST", body: body + more, headers }))).status);
}
"""


def run(code, folder, **environ):
    """Return the standard output."""
    path = os.pathsep.join([str(program_in("node", "npm").parent), os.environ["PATH"]])
    quiet = {f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")}
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", code],
        cwd=folder,
        env=os.environ | quiet | {"PATH": path} | environ,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    checkout = tmp_path_factory.mktemp("checkout")
    made = shutil.ignore_patterns("node_modules", "dist", "build", "*.tgz", "package-lock.json")
    shutil.copytree(ROOT / FOLDER, checkout / FOLDER, ignore=made)
    (checkout / ".venv").symlink_to(sys.prefix)
    return checkout


@pytest.fixture(scope="module")
def project(checkout, tmp_path_factory):
    """A reader's project, with the packed client in it."""
    project = tmp_path_factory.mktemp("project")
    (project / "package.json").write_text('{"type": "module"}')
    [sample] = find(PAGE, "npm pack")
    run(sample.code, project, CHECKOUT=str(checkout))
    return project


@pytest.fixture
def package(checkout, project):
    """The client's folder, once the page's commands have installed its tools and built it."""
    return checkout / FOLDER


@pytest.fixture
def environ(site, newcomer, outsider, server):
    """What the client is told of an organization that is at work, one with no worker, and a real delivery."""
    subscriber = Tenant()
    subscribe(subscriber, server.url)
    subscriber.verify(CHARGE)
    subscriber.work()
    [delivery] = server.requests
    sources = [source(text=f"{CHARGE}\n\n{SWITCH}\n\n{SIGNS}"), source("bulletin", FAN, applies_to={"model": "R6"})]
    newcomer.apply(sources, hierarchy={"request_documents": {"max_grade": "supported"}})
    with working(newcomer, kinds=()):
        yield {
            "TRUTHLOCK_URL": site,
            "TRUTHLOCK_KEY": newcomer.key("application"),
            "IDLE_KEY": outsider.key("application"),
            "WEBHOOK_SECRET": SECRET,
            "DELIVERY": json.dumps({"body": delivery.body.decode(), "headers": delivery.headers}),
        }


@pytest.mark.service
def test_the_generated_types_are_up_to_date(package):
    committed = (package / "src/schema.ts").read_text(encoding="utf-8")
    (package / "src/schema.ts").unlink()
    run("npm run generate", package, PYTHONPATH=str(ROOT))
    is_current = (package / "src/schema.ts").read_text(encoding="utf-8") == committed
    assert is_current, f"The API has changed. Run `npm install && npm run generate` in {FOLDER}."


@pytest.mark.service
def test_its_own_tests_compile_and_pass(package, environ):
    printed = run("npm test", package, **environ)
    assert "fail 0\n" in printed
    assert "pass 0\n" not in printed


@pytest.mark.service
def test_the_pages_samples_compile_and_run_with_the_packed_client(project, package, environ):
    samples = find(PAGE, 'from "truthlock-client"')
    for number, sample in enumerate(samples):
        code = GIVEN + sample.code + (DELIVER if "function receive" in sample.code else "")
        (project / f"{number}.ts").write_text(code, encoding="utf-8")
    options = "--strict --skipDefaultLibCheck --target es2022 --lib es2023 --module nodenext --types node"
    tools = str(package / "node_modules")
    run(f'"$TOOLS/.bin/tsc" {options} --typeRoots "$TOOLS/@types" *.ts', project, TOOLS=tools)
    verification = json.loads(json.loads(environ["DELIVERY"])["body"])["data"]["verification"]
    assert [run(f"node {number}.js", project, **environ) for number in range(len(samples))] == [
        f"{CHARGE} {GAP}\n",
        f"{CHARGE} {GAP}",
        f"verification.completed {verification}\n204\n400\n",
        "verified, contradicted\n",
    ]


def test_the_python_distributions_hold_none_of_it(tmp_path):
    unpacked_wheel(tmp_path)
    assert len(list(tmp_path.rglob("plans.py"))) == 2  # The sdist's and the wheel's.
    assert list(tmp_path.rglob("typescript")) == []
