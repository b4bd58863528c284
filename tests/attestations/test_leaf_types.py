"""Only mypy checks the types of the leaves, so these tests hold them to what is really written, now and before."""

from types import UnionType
from typing import get_args, get_origin, get_type_hints, is_typeddict

import pytest

from tests.released import RELEASES, read
from tests.tenants import CHARGE, SWITCH, UNKNOWN
from truthlock.core.leaf_types import ClaimJson, HeaderJson


def assert_has_type(value, declared):
    if isinstance(declared, UnionType):
        if value is not None:
            assert_has_type(value, get_args(declared)[0])
    elif is_typeddict(declared):
        members = get_type_hints(declared)
        assert declared.__required_keys__ <= value.keys() <= members.keys()
        for name, member in value.items():
            assert_has_type(member, members[name])
    elif get_origin(declared) is list:
        for element in value:
            assert_has_type(element, get_args(declared)[0])
    elif declared in (str, int, bool):
        assert type(value) is declared


def assert_leaves_are_as_declared(bundle):
    for attestation in bundle["attestations"]:
        header, *claims = attestation["leaves"]
        assert_has_type(header, HeaderJson)
        assert_has_type(claims, list[ClaimJson])


def test_the_leaves_of_a_new_record_are_as_declared(tenant):
    answer = f"Thanks for asking! {CHARGE} {SWITCH.replace('29', '31')} {UNKNOWN}"
    record = tenant.verify(answer, question="What does the chiller need?")
    tenant.invalidate(record)
    assert_leaves_are_as_declared(tenant.export(record))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_leaves_of_each_release_are_as_declared(release):
    exports = list(release.glob("given/*/exports/*.json"))
    assert exports
    for path in exports:
        assert_leaves_are_as_declared(read(path))
