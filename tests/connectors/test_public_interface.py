"""What a connector from another package relies on is what a release freezes."""

import ast
from abc import abstractmethod

import pytest

from connectors.outside.documents import DocumentSpec
from tests.connectors.outside.test_registry import PLUG_INS
from tests.released.compatibility import breaks
from tests.released.signatures import describe, public_names


@pytest.mark.parametrize("example", PLUG_INS)
def test_every_name_that_an_example_imports_is_frozen(example):
    imported = set()
    for node in ast.walk(ast.parse(PLUG_INS[example])):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("connectors"):
            imported.update(f"{node.module}.{alias.name}" for alias in node.names)
    assert "connectors.outside.documents.DocumentSpec" in imported
    assert imported <= set(public_names())


def test_a_new_abstract_method_is_a_break():
    class Later(DocumentSpec):
        @abstractmethod
        def count(self): ...

    assert breaks(describe("Spec", DocumentSpec), describe("Spec", Later)) == [
        "a subclass of Spec takes now needs count"
    ]
