import json
from datetime import date

import pytest

from connectors import reading
from connectors.index.documents import indexed_keys
from hierarchies.spec import HIERARCHY
from interfaces.orgfile.folders import sources_in
from interfaces.orgfile.schema import Folder
from tests.connectors.reading.files import as_docx, as_pdf
from truthlock.core.errors import InvalidInputError

CSV = "file,title,revision,effective,superseded_by\nnew.md,Fares,1.10,2025-03-14,\nold/2020.md,Fares,1.9,,new\n"
YAML = """\
- {file: new.md, title: Fares, revision: 1.10, effective: 2025-03-14}
- {file: old/2020.md, title: Fares, revision: 1.9, effective: "", superseded_by: new}
"""
JSON = """[{"file": "new.md", "title": "Fares", "revision": 1.10, "effective": "2025-03-14"},
{"file": "old/2020.md", "title": "Fares", "revision": "1.9", "effective": null, "superseded_by": ["new"]}]"""


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "docs", {"new.md": "The fare is 4 euros.", "old/2020.md": "The fare is 3 euros."})
    return tmp_path / "docs"


def sources(folder, **entry):
    return sources_in(Folder(folder=folder.name, **entry), folder.parent)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("manifest.csv", CSV),
        ("Manifest.CSV", "\ufeffsep=;\r\n" + CSV.replace(",", ";").replace("\n", "\r\n").replace("/", "\\")),
        ("manifest.tsv", CSV.replace(",", "\t").encode("utf-16")),
        ("manifest.csv", "Our fares,,,,\n\n" + CSV.replace("superseded_by", "Superseded by") + ",,,,\n"),
        ("manifest.yaml", YAML),
        ("manifest.json", JSON),
    ],
    ids=["csv", "excel", "tsv", "titled", "yaml", "json"],
)
def test_a_manifest_gives_the_same_facts_however_it_is_saved(folder, name, content):
    write(folder, {name: content})
    found = sources(folder, effective="2020-01-01")
    assert [(source.id, source.title, source.revision, source.effective, source.superseded_by) for source in found] == [
        ("new", "Fares", "1.10", date(2025, 3, 14), ()),
        ("old-2020", "Fares", "1.9", date(2020, 1, 1), ("new",)),
    ]


@pytest.mark.parametrize("day", ["2025/03/04", "04.03.2025", "4 Mar 2025", '"March 4, 2025"', "2025-03-04 00:00:00"])
def test_a_date_that_can_mean_only_one_day(folder, day):
    write(folder, {"manifest.csv": f"file,expires\nnew.md,{day}\n"})
    assert sources(folder)[0].expires == date(2025, 3, 4)


def test_a_mac_spelling_and_a_column_of_notes_change_nothing(folder):
    write(folder, {"manifest.csv": "file,title,superseded_by,Notes\nnew.md,Cafe\u0301\u00a0fares,cafe\u0301,Ask\n"})
    assert (sources(folder)[0].title, sources(folder)[0].superseded_by) == ("Café fares", ("café",))


def test_files_are_named_by_their_paths_and_clutter_is_left_out(folder):
    write(folder, dict.fromkeys(["Cafe\u0301 menu.txt", ".DS_Store", "~$new.docx", "old/Thumbs.db", ".git/HEAD"], "x"))
    assert [(source.id, source.title, source.revision) for source in sources(folder, revision="A")] == [
        ("Café-menu", "Café menu", "A"),
        ("new", "new", "A"),
        ("old-2020", "2020", "A"),
    ]


def test_a_pattern_and_a_manifest_of_another_name(folder):
    write(folder, {"index.csv": "file,id\nnew.md,fares\n"})
    assert [source.id for source in sources(folder, include="*.*", manifest="index.csv")] == ["fares"]


def test_a_document_may_be_called_manifest_if_it_is_listed(folder):
    write(folder, {"manifest.csv": "file,id\nold/manifest.csv,cargo\n", "old/manifest.csv": "Crate,Mass\nA,4\n"})
    assert "cargo" in [source.id for source in sources(folder)]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            {"manifest.csv": "file,effective\nnew.md,03/04/2025\n"},
            "for new.md: effective: '03/04/2025' has the month first for some",
        ),
        ({"manifest.csv": "file,expiry\nnew.md,2025-03-04\n"}, "no field 'expiry'"),
        ({"manifest.csv": "file,expires,Expires\nnew.md,2025-03-04,\n"}, "two columns named expires"),
        ({"manifest.csv": "file,title\nnew.md,Fares, new\n"}, "(?i)line 2"),
        ({"manifest.csv": "file,,title\nnew.md,B,Fares\n"}, "line 2 has a value under no column name"),
        ({"manifest.csv": 'file,title\nnew.md,"Fares\n'}, "line 2 is never closed"),
        ({"manifest.csv": "file,title\n,Fares\n"}, "line 2 names no file"),
        ({"manifest.csv": "name,title\nnew.md,Fares\n"}, "no column named `file`"),
        ({"manifest.csv": "file\nnew.md\n./new.md\n"}, "lists new.md twice"),
        ({"manifest.csv": "file\ngone.md\n"}, "lists gone.md, which is not among"),
        ({"manifest.csv": "file,title\n"}, "lists no files"),
        ({"manifest.yaml": "new.md: {revision: A}"}, "must be a list"),
        ({"manifest.csv": CSV, "manifest.json": JSON}, "several manifests"),
        ({"old/manifest.csv": CSV}, "looks like a manifest"),
        ({"manifest.csv.txt": CSV}, "looks like a manifest"),
        ({"manifest.xlsx": "x"}, "looks like a manifest"),
        ({"new.txt": "x"}, "new.md and new.txt both have the id new"),
        ({"new.md ": "x"}, "two files whose names both read as new.md"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named(folder, files, words):
    write(folder, files)
    with pytest.raises(InvalidInputError, match=words):
        sources(folder)


@pytest.mark.parametrize(("include", "words"), [("*.pdf", "holds no files"), ("/*", "not a pattern")])
def test_a_pattern_that_finds_nothing_is_refused(folder, include, words):
    with pytest.raises(InvalidInputError, match=words):
        sources(folder, include=include)


def test_a_linked_folder_is_not_passed_over_in_silence(folder):
    (folder / "more").symlink_to(folder / "old")
    with pytest.raises(InvalidInputError, match="more is a link to a folder"):
        sources(folder)


@pytest.fixture
def apply(newcomer, folder):
    path = folder.parent / "org.json"
    path.write_text(json.dumps(newcomer.file([{"folder": folder.name}])))
    return lambda: newcomer.apply_path(path)


def test_only_a_changed_file_is_read_again(folder, apply, monkeypatch):
    write(folder, {"manifest.csv": CSV, "dogs.pdf": as_pdf("Dogs go free.")})
    apply()
    formats = []
    read = reading.read_with_notices
    monkeypatch.setattr(
        reading, "read_with_notices", lambda content, **more: formats.append(content.format) or read(content, **more)
    )
    assert apply() == []
    write(folder, {"manifest.csv": CSV.replace("1.10", "1.11"), "bikes.docx": as_docx("Bikes go free.")})
    assert "+ source bikes" in apply()
    assert formats == ["docx"]


def test_one_bad_file_is_named_and_nothing_changes(newcomer, folder, apply):
    def stored():
        with newcomer.scope():
            return HIERARCHY.current().number, indexed_keys()

    apply()
    before = stored()
    write(folder, {"bikes.md": "Bikes go free.", "dogs.pdf": as_pdf("Dogs go free.")[:900]})
    with pytest.raises(InvalidInputError, match=r"dogs\.pdf: The PDF file is damaged"):
        apply()
    assert stored() == before
