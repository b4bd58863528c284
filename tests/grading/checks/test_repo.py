import os
from functools import partial

import pytest

from grading.checks import repo


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "code"
    for folder in ("app", ".git", "state", "../code-other"):
        (root / folder).mkdir(parents=True)
    (root / "app/limits.py").write_text("import os\n\nRETRIES = 3  # a.b\nDELAY = 5\n")
    (root / "image.bin").write_bytes(b"\0\1\2\3\4\5" * 20 + b"unseen")
    for hidden in (".git/config", "state/key", "../code-other/notes"):
        (root / hidden).write_text("unseen")
    (root / "file-link").symlink_to(tmp_path / "code-other/notes")
    (root / "folder-link").symlink_to(tmp_path / "code-other")
    os.mkfifo(root / "pipe")
    return root


@pytest.fixture
def check(root):
    return lambda pattern, path=".", regex=False: repo.check_repo(
        pattern, str(path), regex=regex, roots=[root], private=root / "state"
    )


def test_a_hit_names_its_file_and_line(check, root):
    for result in (check("RETRIES = 3"), check("a.b", root / "app"), check(r"^R\w+ = \d", "app/limits.py", regex=True)):
        assert (result.status, result.evidence) == ("checked", "app/limits.py:3: RETRIES = 3  # a.b")
    assert check("a.b\r\nDELAY").status == "checked"
    assert [check(pattern).status for pattern in ("RETRIES = 4", "retries", "RETRIES.*")] == ["refuted"] * 3


def test_there_are_five_hits_at_most(check, root):
    (root / "many.txt").write_text("again again\n" * 9)
    assert check("again").evidence.splitlines() == [f"many.txt:{line}: again again" for line in range(1, 6)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(check, root, encoding):
    (root / "notes.txt").write_bytes("first\r\nthe café rule\r\n".encode(encoding))
    assert check("^the café rule$", regex=True).evidence == "notes.txt:2: the café rule"
    assert check("the cafe\u0301 rule").status == "checked"


def test_nothing_outside_the_roots_is_read(check, root):
    assert check("unseen").status == "refuted"
    (root / ".GIT").mkdir(exist_ok=True)
    outside = [
        "..",
        "../code-other",
        root.parent / "code-other",
        "file-link",
        "folder-link",
        "state",
        ".git",
        ".GIT",
        "a\0",
        "no",
    ]
    assert len({check("unseen", path) for path in outside}) == 1
    assert check("unseen", "..").status == "unverifiable"
    assert repo.check_repo("os", str(root), regex=False, roots=[], private=root / "state").status == "unverifiable"


def test_a_pattern_that_would_backtrack_for_ever_ends(check, root):
    (root / "run.txt").write_text("a" * 5_000 + "!")
    assert check("(a+)+$", "run.txt", regex=True).status == "refuted"


@pytest.mark.parametrize("pattern", ["(", r"(a)\1", "(?=a)", "(a{999}){999}", "[a-z]{900}" * 4, "z*", r"a.b\nDELAY"])
def test_a_pattern_that_cannot_be_run_or_proves_nothing_is_unverifiable(check, pattern):
    assert check(pattern, regex=True).status == "unverifiable"


@pytest.mark.parametrize(("limit", "value"), [("SECONDS", -1), ("LARGEST_FILE", 12), ("_LONGEST_LINE", 12)])
def test_a_search_that_left_something_unread_refutes_nothing(check, monkeypatch, limit, value):
    monkeypatch.setattr(repo, limit, value)
    assert check("RETRIES", regex=True).status == "unverifiable"


def test_a_root_that_is_missing_refutes_nothing(root):
    search = partial(repo.check_repo, path=".", regex=False, roots=[root, root / "unmounted"], private=root / "state")
    assert [search(pattern).status for pattern in ("RETRIES", "TIMEOUT")] == ["checked", "unverifiable"]


def test_hidden_files_are_never_read(check, root):
    (root / "app/.aws").mkdir()
    for hidden in (".env", "app/.aws/credentials"):
        (root / hidden).write_text("TOKEN=hush")
    (root / "settings").symlink_to(root / ".env")
    assert (check("TOKEN").status, check("TOKEN").evidence) == ("unverifiable", check("absent").evidence)
    assert {check("TOKEN", path).status for path in (".env", "app/.aws/credentials", "settings")} == {"unverifiable"}


def test_a_hidden_folder_that_was_skipped_refutes_nothing(check, root):
    (root / ".github").mkdir()
    (root / ".github/ci.yml").write_text("run: pytest")
    assert (check("pytest").status, "hidden" in check("pytest").detail) == ("unverifiable", True)
    assert (check("pytest", "app").status, check("RETRIES").status) == ("refuted", "checked")
