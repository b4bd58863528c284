"""Whatever a file holds, it loads or gets one clear message."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interfaces.orgfile.loading import load
from interfaces.orgfile.markup import Markup
from truthlock.core.errors import InvalidInputError
from truthlock.proofs.canonical import digest

FILE = {
    "org": {"slug": "plant"},
    "hierarchy": {"tiers": [{"name": "A", "sources": [{"id": "a", "file": "a.md"}, {"folder": "f", "include": "*"}]}]},
    "connectors": [{"id": "kb", "type": "rest", "url": "https://kb.example", "query_param": "q", "results": "hits"}],
}
ODD = ["", "\0", "\ud800", "a" * 300, "(" * 3000, "9" * 5000, float("nan"), "${A}", None, True, [], {}, [[None]]]
LAUGHS = "a0: &a0 [x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


def places(value, path=()):
    if not isinstance(value, dict | list):
        return
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    base = tmp_path_factory.mktemp("organization")
    (base / "f").mkdir()
    for name in ("a.md", "f/b.md"):
        (base / name).write_text("The cap is red.")
    return base / "org.yaml"


def changed(place, value):
    file = json.loads(json.dumps(FILE))
    reduce(getitem, place[:-1], file)[place[-1]] = value
    return json.dumps(file)


@given(st.sampled_from(list(places(FILE))), st.sampled_from(ODD))
def test_what_loads_can_be_stored_and_read_back(path, place, value):
    path.write_text(changed(place, value))
    with suppress(InvalidInputError):
        for spec in load(path).sections.values():
            assert digest(json.loads(spec.model_dump_json())) == digest(spec.model_dump(mode="json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LAUGHS, "aliases expand"),
        (f"a: &a {'x' * 10_000}\nb: [{'*a, ' * 1000}]", "aliases expand"),
        ("a: &a [*a]", "aliases expand"),
        ("a: " + "[" * 200, "nested too deeply"),
        ("[" * 300 + "]" * 300, "nested too deeply"),
        (changed(("connectors", 0, "query_param"), "\ud800"), "query_param: this holds a lone surrogate"),
        (changed(("connectors", 0, "results"), "(" * 3000), "not a JMESPath expression"),
        (changed(("hierarchy", "tiers", 0, "sources", 0, "file"), "a" * 300), r"sources\[0\]: .* too long"),
        (changed(("hierarchy", "tiers", 0, "sources", 1, "manifest"), "/dev/zero"), "is not a file"),
    ],
    ids=lambda text: text[:20],
)
def test_what_has_no_bounds_is_refused(path, text, message):
    path.write_text(text)
    with pytest.raises(InvalidInputError, match=message):
        load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("org:\n\tslug: a", ":2: .* not with tabs"),
        ("org:\n  slug:\xa0a\n  name: A", ":3: .* no-break space"),
        ('{\n// Ours\n"org": {"slug": "a"}}', "A comment starts with #"),
        ("", "it is empty"),
    ],
)
def test_a_slip_that_cannot_be_seen_is_named(path, text, message):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InvalidInputError, match=message):
        load(path)


def test_an_anchor_can_serve_thousands_of_sources(path):
    text = "- &usual {revision: A, effective: 2025-01-01}\n" + "- {<<: *usual, id: a}\n" * 2000
    assert Markup(path, text).data()[-1] == {"revision": "A", "effective": "2025-01-01", "id": "a"}
