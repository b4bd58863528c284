import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attestations import signing
from attestations.models import LogNode
from attestations.records import log
from orgs.audit import audit_head
from tests.tenants import CHARGE, problem, visit
from truthlock.proofs import merkle
from truthlock.proofs.checkpoints import Checkpoint, check_growth, open_checkpoint
from truthlock.proofs.errors import MismatchError, SignatureError, UntrustedLogError
from truthlock.proofs.keys import Trust


def note_of(tenant):
    return visit(f"/orgs/{tenant.slug}/log/checkpoint").content.decode()


def checkpoint_of(tenant):
    return open_checkpoint(note_of(tenant), Trust.from_jwks(tenant.jwks()))


def proof(tenant, old, new):
    return [
        bytes.fromhex(node) for node in visit(f"/orgs/{tenant.slug}/log/consistency?from={old}&to={new}").json()["path"]
    ]


def test_stored_subtrees_give_the_proofs_of_the_whole_tree(tenant):
    entries = [bytes([number]) for number in range(13)]
    leaves = [merkle.hash_leaf(entry) for entry in entries]
    with tenant.scope():
        assert [log.append(entry) for entry in entries] == list(range(13))
        for size in range(1, 14):
            root = merkle.root(leaves[:size])
            for index in range(size):
                assert merkle.is_included(leaves[index], index, size, log.inclusion_path(index, size), root)
                old_root = merkle.root(leaves[: index + 1])
                assert merkle.is_consistent(index + 1, old_root, size, root, log.consistency_path(index + 1, size))


def test_an_append_writes_a_logarithmic_number_of_rows_in_three_statements(tenant):
    with tenant.scope():
        for number in range(63):
            log.append(bytes([number]))
        before = LogNode.objects.count()
        with CaptureQueriesContext(connection) as queries:
            log.append(b"the one that completes every subtree")
        assert LogNode.objects.count() - before == 7
    assert sum("attestations_lognode" in query["sql"] for query in queries) == 3


def test_anyone_can_see_that_the_log_only_grew(tenant):
    checkpoints = [checkpoint_of(tenant)]
    for _ in range(3):
        tenant.verify(CHARGE)
        checkpoints.append(checkpoint_of(tenant))
    assert [checkpoint.size for checkpoint in checkpoints] == [0, 1, 2, 3]
    for earlier in checkpoints:
        check_growth(earlier, checkpoints[-1], proof(tenant, earlier.size, 3))
    with tenant.scope():
        assert (checkpoints[-1].audit_size, checkpoints[-1].audit_head) == audit_head()


def test_an_operator_who_rewrites_or_drops_history_is_caught(tenant):
    tenant.verify(CHARGE)
    earlier = checkpoint_of(tenant)
    other = [merkle.hash_leaf(b"rewritten"), merkle.hash_leaf(b"next")]
    with tenant.scope():
        rewritten = Checkpoint(signing.issuer(), 2, merkle.root(other), *audit_head())
        emptied = Checkpoint(signing.issuer(), 0, merkle.root([]), *audit_head())
    with pytest.raises(MismatchError, match="rewritten"):
        check_growth(earlier, rewritten, other[1:])
    with pytest.raises(MismatchError, match="shrunk"):
        check_growth(earlier, emptied, [])


def test_a_checkpoint_needs_a_trusted_signature(tenant, outsider):
    with pytest.raises(UntrustedLogError):
        open_checkpoint(note_of(tenant), Trust.from_jwks(outsider.jwks()))
    with pytest.raises(SignatureError):
        open_checkpoint(note_of(tenant).replace("\n0\n", "\n7\n"), Trust.from_jwks(tenant.jwks()))


@pytest.mark.parametrize("query", ["from=1&to=99", "from=2&to=1", "from=-1&to=0", "from=a&to=1", ""])
def test_a_proof_between_impossible_sizes_is_refused(tenant, query):
    assert problem(visit(f"/orgs/{tenant.slug}/log/consistency?{query}")) == (422, "invalid_input")
