import pytest

from grading.checks import code, sandbox


@pytest.fixture
def check(tmp_path):
    return lambda snippet, expected="": code.check_code(snippet, expected, allowed=True, private=tmp_path)


def test_nothing_runs_unless_the_operator_allows_it(tmp_path):
    result = code.check_code("print(4)", "4", allowed=False, private=tmp_path)
    assert (result.status, result.evidence) == ("unverifiable", None)
    assert "TRUTHLOCK_RUN_CODE" in result.detail


def test_nothing_runs_without_a_sandbox_that_works(check, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "no sandbox" in check("print(4)", "4").detail
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o700)
    result = check("print(4)", "4")
    assert result.status == "unverifiable"
    assert "no sandbox" in result.detail


def test_the_output_must_be_whole_and_not_a_substring(check, monkeypatch):
    monkeypatch.setattr(code, "run_python", lambda *_: sandbox.SandboxResult(0, "42 \nend\n", ""))
    expected = {"42\nend": "checked", "42\r\nend\r\n": "checked", "4": "refuted", "42": "refuted", "": "refuted"}
    assert {output: check("...", output).status for output in expected} == expected


@pytest.mark.service
@pytest.mark.parametrize(
    ("snippet", "expected", "status"),
    [
        ("import decimal, json, random, zlib\nif __name__ == '__main__': print('é', 6 * 7)", "é 42", "checked"),
        ("open('a', 'w').write('kept'); print(open('a').read()); exit()", "kept", "checked"),
        ("print(42)", "4", "refuted"),
        ("print(4); 1 / 0", "4", "refuted"),
        ("print(", "", "refuted"),
        ("import django", "", "unverifiable"),
        ("bytearray(600 << 20)", "", "unverifiable"),
        ("while True: print('x' * 9999)", "", "unverifiable"),
        ("for n in range(99): open(str(n), 'wb').write(bytes(900_000))", "", "unverifiable"),
        ("open('/made', 'w')", "", "unverifiable"),
        ("import os; os.fork()", "", "unverifiable"),
        ("import os; os.memfd_create('more')", "", "unverifiable"),
        ("import os; os.posix_fallocate(1, 0, 10)", "", "unverifiable"),
        ("import fcntl; fcntl.ioctl(1, 2, bytes(4))  # The file system's block size.", "", "unverifiable"),
        ("import ctypes as c; c.CDLL(None, use_errno=True).ptrace(2, 0, 0, 0); print(c.get_errno())", "1", "checked"),
        ("import asyncio; print(asyncio.run(asyncio.sleep(0, 4)))", "4", "checked"),
        ("import zoneinfo; zoneinfo.ZoneInfo('Europe/Oslo')", "", "unverifiable"),
        ("import threading; threading.Thread().start()", "", "unverifiable"),
    ],
)
def test_a_snippet_runs_within_its_limits(check, snippet, expected, status):
    result = check(snippet, expected)
    assert result.status == status, result.detail
    assert "no sandbox" not in result.detail


@pytest.mark.service
def test_a_snippet_that_does_not_end_is_stopped(check, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 1)
    assert check("import time; time.sleep(30)").detail == "The snippet did not end within 1 seconds."


@pytest.mark.service
def test_a_snippet_has_no_network(check, server):
    result = check(f"import urllib.request; urllib.request.urlopen({server.url!r})")
    assert (result.status, server.requests) == ("unverifiable", [])
    assert "Operation not permitted" in result.detail


@pytest.mark.service
def test_a_snippet_sees_none_of_the_servers_files_or_variables(check, monkeypatch, tmp_path):
    monkeypatch.setenv("A_SETTING", "1")
    (tmp_path / "notes").touch()
    snippet = f"import os; print(os.getenv('A_SETTING'), *map(os.path.exists, {[str(tmp_path / 'notes'), __file__]}))"
    assert check(snippet, "None False False").status == "checked"
