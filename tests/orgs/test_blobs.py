import pytest

from orgs.infra import storage
from orgs.infra.blobs import BlobStore
from truthlock.core.errors import UnavailableError

STORE = BlobStore("test")
FILES = [b"passage %d" % number for number in range(12)]


def test_files_that_are_put_side_by_side_keep_their_names_and_their_organization(tenant, outsider):
    with tenant.scope():
        names = STORE.put_all(FILES)
        assert [STORE.get(name) for name in names] == FILES
    with outsider.scope(), pytest.raises(UnavailableError):
        STORE.get(names[0])


def test_one_failure_among_them_is_not_lost(tenant, monkeypatch):
    def put(self, key, data):
        if data == FILES[5]:
            raise UnavailableError("Down.")

    monkeypatch.setattr(type(storage.installed()), "put", put)
    with tenant.scope(), pytest.raises(UnavailableError):
        STORE.put_all(FILES)


def test_a_lost_file_and_a_damaged_one_are_repaired(tenant):
    store = storage.installed()
    with tenant.scope():
        names = STORE.put_all(FILES)
        store.delete(STORE.key(names[0]))
        store.put(STORE.key(names[1]), b"pass")
        assert [store.find(STORE.key(name)) for name in names[:2]] == [None, b"pass"]
        STORE.repair_all(FILES)
        assert [STORE.get(name) for name in names] == FILES
