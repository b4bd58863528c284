import pytest

from interfaces.cli.main import run


@pytest.fixture
def truthlock(capsys, monkeypatch):
    """Run a command in this process, and return its exit code, its output and its errors."""
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back.

    def command(*arguments):
        return (run([str(argument) for argument in arguments]), *capsys.readouterr())

    return command
