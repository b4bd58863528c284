"""A backup changes nothing, misses nothing, and gives no secret away."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import mock

import pytest
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings as installed
from django.contrib.sessions.backends.db import SessionStore
from django.db import DEFAULT_DB_ALIAS, connection
from django.test import override_settings
from django.test.utils import CaptureQueriesContext

from interfaces.operations import copying, passphrases, schema
from orgs.models import Person
from orgs.rekeying import rekey
from orgs.roles import COMMAND_LINE
from orgs.secrets import set_secrets, stored_secrets
from tests.released import RELEASES, dumps
from tests.released.homes import Frozen, moved_into
from tests.tenants import CHARGE, SWITCH, source
from truthlock.settings.databases import SQLITE_FILE

pytestmark = pytest.mark.slow

SNAPSHOT = "orgs/*/snapshots/*/*"
ORIGINAL = "orgs/*/documents/*/*"
KEY = "orgs/*/keys/*"


def contents(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def cut_short(path):
    path.write_bytes(path.read_bytes()[:20])


def swap_key(path):
    other = ec.generate_private_key(ec.SECP256R1())
    encoding = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    path.write_bytes(other.private_bytes(*encoding))


def test_an_older_home_is_backed_up_and_examined_as_it_is(truthlock, old_home, backup, new_home):
    before = dumps.dump(old_home / SQLITE_FILE)
    with moved_into(old_home):
        assert truthlock("backup", backup)[0] == 0
        code, report, _ = truthlock("doctor", "--no-models")
        assert (code, "Migrations are pending" in report) == (1, True) or not schema.pending_migrations()
    assert dumps.dump(old_home / SQLITE_FILE) == before
    with new_home():
        assert truthlock("restore", backup)[0] == 0
        assert schema.pending_migrations() == 0


def test_an_older_databases_rows_are_copied_into_tables_of_its_own_release(old_home, tmp_path):
    """It is how PostgreSQL is backed up."""
    with moved_into(old_home):
        pending = schema.pending_migrations()
        with copying.opened(tmp_path):
            copying.copy_rows(schema.mirror(copying.BACKUP_DB), DEFAULT_DB_ALIAS, copying.BACKUP_DB)
        assert schema.pending_migrations() == pending
    for query in "SELECT * FROM claims_text ORDER BY id", "SELECT app, name FROM django_migrations ORDER BY 1, 2":
        with (
            closing(sqlite3.connect(old_home / SQLITE_FILE)) as old,
            closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as new,
        ):
            assert new.execute(query).fetchall() == old.execute(query).fetchall() != []


def test_migrating_a_backups_database_leaves_the_installations_alone(database, tmp_path):
    """Backing up PostgreSQL and restoring an older backup both do that."""
    with copying.opened(tmp_path), CaptureQueriesContext(connection) as installations:
        schema.migrate(copying.BACKUP_DB, "The backup")
    assert installations.captured_queries == []


def test_a_home_with_no_installation_is_named_and_none_is_made(truthlock, tmp_path, backup):
    (mistyped := tmp_path / "mistyped").mkdir()
    (mistyped / "secret-key").write_text("k" * 64)
    with moved_into(mistyped):
        for command in ("backup", backup), ("doctor", "--no-models"):
            code, output, errors = truthlock(*command)
            assert (code, f"no installation in {mistyped}" in output + errors) == (1, True)
    assert [path.exists() for path in (mistyped / SQLITE_FILE, backup, passphrases.kept_at())] == [False] * 3


def test_empty_tables_are_neither_backed_up_nor_restored(truthlock, home, backup, new_home):
    assert f"no installation in {home}" in truthlock("backup", backup)[2]
    with new_home():
        assert f"{home} holds no installation" in truthlock("restore", home)[2]


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [(pattern, harm) for pattern in (SNAPSHOT, ORIGINAL, KEY) for harm in (Path.unlink, cut_short)] + [(KEY, swap_key)],
)
def test_what_is_lost_is_named_and_nothing_is_left(truthlock, plant, home, backup, new_home, pattern, harm):
    plant.verify(CHARGE)
    harm(lost := next(home.glob(pattern)))
    code, report, _ = truthlock("doctor", "--no-models")
    assert (code, lost.stem in report) == (1, True)
    code, _, errors = truthlock("backup", backup)
    assert (code, lost.name in errors, backup.exists()) == (1, True, False)
    with new_home() as target:
        code, _, errors = truthlock("restore", home)
        assert (code, lost.name in errors, (target / "orgs").exists()) == (1, True, False)
        assert "no installation" in truthlock("backup", backup)[2]


def test_a_backup_that_is_interrupted_leaves_its_folder_empty(truthlock, plant, backup):
    backup.mkdir(parents=True)
    with mock.patch("interfaces.operations.backups._finish", side_effect=KeyboardInterrupt):
        assert truthlock("backup", backup)[0] != 0
    assert list(backup.iterdir()) == []


@pytest.mark.parametrize("harm", [Path.unlink, cut_short])
def test_a_lost_snapshot_is_written_again_when_it_is_next_gathered(truthlock, plant, home, harm):
    first = plant.verify(CHARGE)
    for path in list(home.glob(SNAPSHOT)):
        harm(path)
    plant.verify(CHARGE)
    assert plant.check(plant.export(first)).manifest.withheld == "nothing"
    assert truthlock("doctor", "--no-models")[0] == 0


def test_a_refresh_that_signs_nothing_writes_a_lost_snapshot_again(plant, home):
    record = plant.verify(CHARGE)
    for path in list(home.glob(SNAPSHOT)):
        path.unlink()
    plant.post("sources", source("terms", "Invoices are due in 30 days.", tier="Tier 1", effective="2999-01-01"))
    assert plant.standing(record)["claims"][0]["stale"]
    refreshed = plant.refreshed(record)
    assert (refreshed["claims"][0]["stale"], refreshed["attestation"]["id"]) == (False, record["attestation"]["id"])
    assert plant.check(plant.export(record)).manifest.withheld == "nothing"


def test_a_backup_holds_no_secret_and_restores_on_its_machine(truthlock, plant, home, backup, new_home, settings):
    record = plant.verify(CHARGE)
    secret_key = settings.SECRET_KEY
    with plant.scope():
        set_secrets({"TOKEN": "opensesame"}, actor=COMMAND_LINE)
    (session := SessionStore()).create()
    assert str(passphrases.kept_at()) in truthlock("backup", backup)[1]
    key_line = next(home.glob(KEY)).read_text().splitlines()[2]
    hidden = secret_key, key_line, "PRIVATE KEY", "opensesame", session.session_key, passphrases.kept_at().read_text()
    assert [text for text in hidden if text.encode() in contents(backup)] == []
    assert passphrases.kept_at().stat().st_mode & 0o077 == 0
    keys = plant.jwks()
    with new_home() as target:
        assert truthlock("restore", "--show-secret-key", backup)[1] == f"{secret_key}\n"
        assert truthlock("restore", backup)[0] == 0
    with moved_into(target), plant.scope():
        assert (plant.jwks(), stored_secrets()) == (keys, {"TOKEN": "opensesame"})
        assert plant.check(plant.export(record)).claims[0].grade == "verified"


def test_without_its_passphrase_all_but_the_secrets_is_restored(truthlock, plant, backup, new_home, settings):
    record = plant.verify(CHARGE)
    settings.BACKUP_PASSPHRASE = "correct horse battery"
    assert "TRUTHLOCK_BACKUP_PASSPHRASE" in truthlock("backup", backup)[1]
    assert not passphrases.kept_at().exists()
    for passphrase, problem in (None, "no passphrase here"), ("another horse battery", "does not open them"):
        settings.BACKUP_PASSPHRASE = passphrase
        code, _, errors = truthlock("restore", backup)
        assert (code, problem in errors, "--without-secrets" in errors) == (1, True, True)
    with new_home():
        assert truthlock("restore", backup, "--without-secrets")[0] == 0
        assert [key["status"] for key in plant.jwks()["keys"]] == ["active", "retired"]
        for signed in record, plant.verify(SWITCH):
            assert plant.check(plant.export(signed)).claims[0].grade == "verified"


def test_a_password_alone_never_opens_an_account_whose_second_factor_is_lost(truthlock, old_home, new_home):
    with new_home():
        assert truthlock("restore", old_home, "--without-secrets")[0] == 0
        email = Frozen(RELEASES[0]).notes["admin"]["email"]
        assert (Authenticator.objects.count(), Person.objects.get(email=email).has_usable_password()) == (0, False)


def test_no_passphrase_is_kept_inside_the_home(truthlock, plant, home, backup, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    assert "Set TRUTHLOCK_BACKUP_PASSPHRASE" in truthlock("backup", backup)[2]


def test_a_backup_has_no_free_page_with_deleted_text(truthlock, plant, home, backup):
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA secure_delete=OFF")
        cursor.execute("CREATE TABLE gone AS SELECT %s", ["Zyxworth " * 5000])
        cursor.execute("DROP TABLE gone")
    assert truthlock("backup", backup)[0] == 0
    assert [b"Zyxworth" in contents(folder) for folder in (home, backup)] == [True, False]


NEW_KEY = "the-key-that-the-server-was-given-" * 2


def store_a_secret(plant):
    with plant.scope():
        set_secrets({"TOKEN": "opensesame"}, actor=COMMAND_LINE)


@contextmanager
def with_new_key(*earlier):
    """As a process runs that has TRUTHLOCK_SECRET_KEY."""
    environment = installed.ENVIRONMENT.model_copy(update={"secret_key": NEW_KEY})
    with override_settings(ENVIRONMENT=environment, SECRET_KEY=NEW_KEY, EARLIER_SECRET_KEYS=earlier):
        yield


def test_a_backup_holds_the_key_that_opens_its_credentials_or_is_refused(truthlock, plant, backup):
    store_a_secret(plant)
    old_key = installed.SECRET_KEY
    with with_new_key(old_key):
        assert truthlock("backup", backup)[0] == 0
        rekey()
    assert truthlock("restore", "--show-secret-key", backup)[1] == f"{old_key}\n"
    code, _, errors = truthlock("backup", later := backup.with_name("tuesday"))
    assert (code, "opens none of the stored credentials" in errors, later.exists()) == (1, True, False)


@pytest.mark.parametrize("has_key_file", [True, False])
def test_a_home_whose_key_was_changed_is_restored_only_with_the_new_one(truthlock, plant, home, new_home, has_key_file):
    with with_new_key():
        store_a_secret(plant)
    if not has_key_file:
        (home / "secret-key").unlink()
    with new_home():
        assert "opens none of the stored credentials" in truthlock("restore", home)[2]
        with with_new_key():
            assert truthlock("restore", home)[0] == 0
            with plant.scope():
                assert stored_secrets() == {"TOKEN": "opensesame"}


@pytest.mark.parametrize("pattern", [SNAPSHOT, ORIGINAL, KEY])
def test_all_but_what_is_lost_is_saved_when_that_is_asked_for(truthlock, plant, home, backup, new_home, pattern):
    record = plant.verify(CHARGE)
    (lost := next(home.glob(pattern))).unlink()
    assert "--despite-losses" in truthlock("backup", backup)[2]
    code, _, errors = truthlock("backup", backup, "--despite-losses")
    assert (code, lost.name in errors) == (0, True)
    with new_home():
        assert "--despite-losses" in truthlock("restore", backup)[2]
        code, _, errors = truthlock("restore", backup, "--despite-losses")
        assert (code, lost.name in errors) == (0, True)
        assert [plant.standing(record)["grade"], plant.verify(SWITCH)["grade"]] == ["verified", "verified"]


def test_grading_a_record_again_writes_its_lost_snapshots_again(truthlock, plant, home, backup):
    record = plant.verify(CHARGE)
    for path in list(home.glob(SNAPSHOT)):
        path.unlink()
    plant.post(f"verifications/{record['id']}/regrade")
    assert plant.refreshed(record) == record
    assert truthlock("backup", backup)[0] == 0
