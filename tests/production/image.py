"""Build docker/Dockerfile with no daemon and no image registry, and do the main job in it. `make image` runs this.

The base is made from Debian's packages. A container is only a chroot, so it shares this machine's network.
"""

import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from huggingface_hub.constants import HF_HUB_CACHE
from PIL import Image, ImageDraw, ImageFont

from tests.stack.processes import Process

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "truthlock/starters/field-service"
SUITE = "bookworm"
PACKAGES = "ca-certificates,netbase,python-is-python3,python3-venv,tzdata"
"""What python:3.11-slim has beyond the least Debian. A library that needs more must fail here too."""
AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"

TRUE = "The CH-200 holds 4.2 kg of refrigerant."
FALSE = "The CH-200 holds 9.5 kg of refrigerant."
SCANNED = "The hoist lifts 250 kg."
LIBRARIES = "asn1crypto, celery, opentimestamps, pg8000, psycopg, pymysql, pyproj, rfc3161_client, shapely"
"""Those of the extras and of production, which the main job does not load."""


def step(words):
    print(words, flush=True)


def output(*command, given=""):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


class Store:
    """Images and containers in a folder, apart from any that this machine has."""

    def __init__(self, folder):
        self.folder = folder
        self.command = ["buildah", "--storage-driver=vfs", f"--root={folder}/storage", f"--runroot={folder}/run"]

    def buildah(self, *arguments):
        return output(*self.command, *arguments)

    def make_base(self, name):
        archive = self.folder / "base.tar"
        output("mmdebstrap", "--quiet", "--variant=minbase", f"--include={PACKAGES}", SUITE, archive)
        empty = self.buildah("from", "scratch")
        self.buildah("add", "--quiet", empty, archive, "/")
        self.buildah("config", "--env=PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", empty)
        self.buildah("commit", "--quiet", "--rm", empty, name)

    def build(self, name, base):
        options = ["--isolation=chroot", "--pull-never", f"--build-arg=BASE={base}", f"--tag={name}"]
        if (
            trusted := ssl.get_default_verify_paths().cafile
        ):  # pip trusts what this machine does, during the build only.
            options.append(f"--volume={trusted}:{AUTHORITIES}:ro")
        subprocess.run([*self.command, "build", *options, f"--file={ROOT}/docker/Dockerfile", ROOT], check=True)


class Container:
    """It runs as the image's own user, with the image's own environment. `files` is at /files, and is read-only."""

    def __init__(self, store, image, files):
        config = json.loads(store.buildah("inspect", "--type=image", image))["OCIv1"]["config"]
        self.entrypoint = config["Entrypoint"]
        self.default_arguments = config["Cmd"]
        self.files = files
        volumes = [f"--volume={HF_HUB_CACHE}:/models/hub:ro", f"--volume={files}:/files:ro"]
        name = store.buildah("from", "--pull-never", image)
        self.command = [*store.command, "run", "--isolation=chroot", "--env=HF_HUB_OFFLINE=1", *volumes, name, "--"]

    def run(self, *command):
        return output(*self.command, *command)

    def truthlock(self, *arguments, given=""):
        return output(*self.command, *self.entrypoint, *arguments, given=given)

    def server(self):
        """The image's default command, but on loopback: the last --host counts."""
        place = ["--host", "127.0.0.1", "--port", "{port}"]
        return Process([*self.command, *self.entrypoint, *self.default_arguments, *place])


def write_organization(files):
    """The sample organization, with one more source: a scan, since reading one takes the most native libraries."""
    shutil.copytree(SAMPLE, files)
    scan = Image.new("RGB", (800, 200), "white")
    ImageDraw.Draw(scan).text((40, 80), SCANNED, "black", ImageFont.load_default(32))
    scan.save(files / "scan.png")
    with (files / "org.yaml").open("a") as file:
        file.write('        - {id: scan, title: Hoist plate, file: scan.png, revision: "1", effective: 2025-01-01}\n')


def try_commands(container):
    user = container.run("id", "-u")
    step(f"Running as user {user}.")
    assert user != "0"
    container.run("python", "-c", f"import {LIBRARIES}")
    step(container.truthlock("models", "fetch"))
    step(container.truthlock("apply", "/files/org.yaml"))
    answer = "\n\n".join([TRUE, FALSE, SCANNED])
    record = json.loads(container.truthlock("verify", "--org", "demo", "--json", "-", given=answer))
    grades = [claim["grade"] for claim in record["claims"]]
    assert grades == ["verified", "contradicted", "supported"], record
    step(container.truthlock("doctor"))
    return record


def try_server(container, record):
    key = container.truthlock("keys", "create", "--org", "demo", "--role", "application")
    headers = {"Authorization": f"Bearer {key}"}
    with container.server() as server, httpx.Client(base_url=server.url, headers=headers, timeout=90) as client:

        def get(path):
            reply = client.get(path, follow_redirects=True)
            assert reply.status_code == 200, f"{path}: {reply.status_code}\n{server.log}"
            return reply

        step(f"/health: {get('/health').text}")
        assert "<form" in get("/").text
        get("/static/vendor/htmx/htmx.min.js")
        served = client.post("/api/v1/verifications?wait=60", json={"response": TRUE}).json()
        assert served.get("grade") == "verified", served
        bundle = get(f"/api/v1/attestations/{record['attestation']['id']}/export")
        (container.files / "bundle.json").write_bytes(bundle.content)
        (container.files / "jwks.json").write_bytes(get("/orgs/demo/jwks.json").content)


def main():
    if missing := [name for name in ("buildah", "mmdebstrap") if not shutil.which(name)]:
        sys.exit(f"Install Debian's {' and '.join(missing)} first.")
    if os.geteuid():
        sys.exit("Run this as root, which buildah needs to start the image's own user in a chroot.")
    os.umask(0o022)  # That user must be able to read the files and the models.
    step(output(sys.executable, "-m", "interfaces", "models", "fetch"))
    with tempfile.TemporaryDirectory(prefix="truthlock-image-") as scratch:
        folder = Path(scratch)
        store = Store(folder)
        step(f"Making a base from Debian {SUITE}'s packages.")
        store.make_base("localhost/base")
        store.build("localhost/truthlock", base="localhost/base")
        step(store.buildah("images", "--format={{.Name}}: {{.Size}}"))
        write_organization(folder / "files")
        container = Container(store, "localhost/truthlock", folder / "files")
        try_server(container, try_commands(container))
        step(container.truthlock("check-bundle", "/files/bundle.json", "--trust", "/files/jwks.json"))
    step("The image grades, signs, serves and checks, as a user who is not root.")


if __name__ == "__main__":
    main()
