import json
from base64 import b64decode

from hypothesis import given
from hypothesis import strategies as st

from attestations.records.tree import RecordTree
from tests.shared import SHARED, needs_shared
from truthlock.proofs import merkle
from truthlock.proofs.canonical import canonical


def vectors(name):
    return json.loads((SHARED / "vectors/merkle" / name).read_text())


def path_of(case):
    return [b64decode(node) for node in case["proof"] or ()]


def leaf_hashes(count):
    return [merkle.hash_leaf(canonical({"n": number})) for number in range(count)]


def roots(leaves, ranges):
    return [merkle.root(leaves[start:end]) for start, end in ranges]


@needs_shared
def test_the_published_roots():
    tree = vectors("tree.json")
    leaves = [merkle.hash_leaf(bytes.fromhex(leaf)) for leaf in tree["leaves_hex"]]
    expected = tree["root_hex_by_size"]
    assert [merkle.root(leaves[:size]).hex() for size in range(9)] == list(
        expected.values() if isinstance(expected, dict) else expected
    )


@needs_shared
def test_the_published_inclusion_proofs():
    cases = vectors("inclusion.json")
    assert len(cases) == 98
    for case in cases:
        holds = merkle.is_included(
            b64decode(case["leafHash"]), case["leafIdx"], case["treeSize"], path_of(case), b64decode(case["root"])
        )
        assert holds != case["wantErr"], case["name"]


@needs_shared
def test_the_published_consistency_proofs():
    cases = vectors("consistency.json")
    assert len(cases) == 98
    for case in cases:
        old = b64decode(case["root1"])
        new = b64decode(case["root2"])
        assert merkle.is_consistent(case["size1"], old, case["size2"], new, path_of(case)) != case["wantErr"], case


@given(st.data(), st.integers(1, 40))
def test_the_checker_agrees_with_the_library_that_builds_records(data, size):
    index = data.draw(st.integers(0, size - 1))
    leaves = leaf_hashes(size)
    tree = RecordTree([{"n": number} for number in range(size)])
    path = [bytes.fromhex(node) for node in tree.path(index)]
    assert tree.root == merkle.root(leaves).hex()
    assert merkle.is_included(leaves[index], index, size, path, merkle.root(leaves))
    assert not merkle.is_included(merkle.hash_leaf(b"other"), index, size, path, merkle.root(leaves))


@given(st.data(), st.integers(1, 40))
def test_only_a_tree_that_was_appended_to_is_consistent(data, size):
    old_size = data.draw(st.integers(1, size))
    leaves = leaf_hashes(size)
    old_root = merkle.root(leaves[:old_size])
    ranges = merkle.consistency_ranges(old_size, size)
    assert merkle.is_consistent(old_size, old_root, size, merkle.root(leaves), roots(leaves, ranges))
    leaves[data.draw(st.integers(0, old_size - 1))] = merkle.hash_leaf(b"rewritten")
    assert not merkle.is_consistent(old_size, old_root, size, merkle.root(leaves), roots(leaves, ranges))
