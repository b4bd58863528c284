import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from interfaces.cli.dispatch import truthlock
from tests.stack.processes import program
from truthlock.environment import PREFIX, Environment

FILE = Path(__file__).parents[2] / "docker/compose.yaml"
EXAMPLE = FILE.with_name(".env.example").read_text()


def filled_in(example):
    """Do as the comment above each empty value says."""

    def with_value(match):
        return match[0] + subprocess.run(match[1].split(), capture_output=True, text=True, check=True).stdout.strip()

    return re.sub(r"Use the output of: (.+)\n\w+=$", with_value, example, flags=re.MULTILINE)


def with_options(example):
    return re.sub(r"^#(?=\w+=)", "", example, flags=re.MULTILINE)


def values_in(text):
    return dict(re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE))


def compose_config(folder, dotenv):
    """Read a copy of the compose file, beside a `.env` with this text."""
    (folder / "docker").mkdir()
    shutil.copy(FILE, folder / "docker")
    (folder / "docker/.env").write_text(dotenv)
    command = [program("docker-compose"), "config", "--format", "json"]
    return subprocess.run(command, cwd=folder / "docker", env={}, capture_output=True, text=True)


def test_every_image_that_is_pulled_is_pinned_and_none_is_minios_own():
    images = {service["image"] for service in yaml.safe_load(FILE.read_text())["services"].values()} - {"truthlock"}
    assert len(images) == 4
    for image in images:
        name, _, tag = image.partition(":")
        assert tag not in ("", "latest"), image
        assert not name.endswith("minio/minio")  # It cannot be pulled from any registry.


def test_the_example_names_all_that_compose_reads_and_nothing_else():
    assert set(values_in(with_options(EXAMPLE))) == set(re.findall(r"\$\{(\w+)", FILE.read_text()))
    assert set(re.findall(r"\$\{(\w+)(?::\?|\})", FILE.read_text())) <= set(values_in(EXAMPLE))


def test_the_example_and_the_compose_file_name_only_real_settings():
    settings = {PREFIX + field.upper() for field in Environment.model_fields}
    assert set(values_in(with_options(EXAMPLE))) - settings == {"STACK_PASSWORD"}
    assert set(re.findall(rf"{PREFIX}\w+", FILE.read_text())) <= settings


def test_the_example_holds_no_secret_and_says_how_to_make_each():
    assert not any(values_in(EXAMPLE).values())
    assert all(values_in(filled_in(EXAMPLE)).values())


@pytest.mark.service
def test_compose_says_what_to_do_with_an_example_that_is_not_filled_in(tmp_path):
    done = compose_config(tmp_path, EXAMPLE)
    assert done.returncode != 0
    assert "copy .env.example to .env and fill it in" in done.stderr


@pytest.mark.service
@pytest.mark.parametrize("example", [EXAMPLE, with_options(EXAMPLE)], ids=["required", "optional too"])
def test_with_the_example_filled_in_the_settings_and_commands_are_ours(monkeypatch, tmp_path, example):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back.
    dotenv = filled_in(example)
    done = compose_config(tmp_path, dotenv)
    assert (done.returncode, done.stderr) == (0, "")
    ours = [service for service in json.loads(done.stdout)["services"].values() if service["image"] == "truthlock"]
    assert len(ours) == 4
    builds = [service["build"] for service in ours if "build" in service]
    assert builds == [{"context": str(tmp_path), "dockerfile": "docker/Dockerfile"}]
    given = {name: value for name, value in values_in(dotenv).items() if name.startswith(PREFIX)}
    for service in ours:
        assert given.items() <= service["environment"].items()
        assert Environment.read(service["environment"]).is_production
        name, *arguments = service["command"]
        truthlock.get_command(None, name).make_context(name, arguments)
