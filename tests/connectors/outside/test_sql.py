import shutil
import sqlite3
import sys
from contextlib import ExitStack, closing

import pytest
from django.conf import settings
from django.test import override_settings

from tests.connectors.outside import rigs
from tests.connectors.outside.kit import ARTICLE, SECRET, Line, examples, refusal, search
from tests.core.test_outbound import certificate_for
from tests.tenants import CHARGE

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
OUTSIDE = "There is no such file in the folders that TRUTHLOCK_CONNECTOR_FOLDERS lists."


@pytest.fixture
def folder(org, tmp_path):
    (tmp_path / "open").mkdir()
    with ExitStack() as stack:
        rigs.sqlite_file(tmp_path / "open", stack)
        yield tmp_path / "open"


def test_sqlite_reads_only_within_the_listed_folders(folder):
    config = examples()["sqlite"]
    private = folder.parent / "open-not.db"
    rigs.write_sqlite(private)
    (folder / "link.db").symlink_to(private)
    assert search(config, path=str(folder / "service.db"))
    for number, path in enumerate([private, "../open-not.db", "link.db", f"file:{private}", ":memory:", "", "a\0b"]):
        assert refusal(config, id=f"kb{number}", path=str(path)) == OUTSIDE


def test_sqlite_never_reads_the_installations_own_database(org):
    rigs.write_sqlite(settings.HOME / "service.db")
    with override_settings(CONNECTOR_FOLDERS=(settings.HOME.parent,)):
        assert refusal(examples()["sqlite"], path=str(settings.HOME / "service.db")) == OUTSIDE


def test_a_folder_can_be_one_organizations_own(org, tmp_path):
    for slug in (org.slug, "another"):
        (tmp_path / slug).mkdir()
        rigs.write_sqlite(tmp_path / slug / "service.db")
    with override_settings(CONNECTOR_FOLDERS=(tmp_path / "{org}",)):
        assert search(examples()["sqlite"])
        assert refusal(examples()["sqlite"], path="../another/service.db") == OUTSIDE


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("WITH c AS (SELECT :claim) DELETE FROM articles", "SQLITE_READONLY"),
        (ENDLESS + "SELECT max(i), :claim FROM n", "did not answer within"),
        (ENDLESS + "SELECT :claim AS body, '' AS issued FROM n", "more than 1,000 results"),
        (ENDLESS + "SELECT :claim, zeroblob(6000000) FROM n", "larger than 10,000,000 bytes"),
        ("SELECT hex(FTS3_Tokenizer('simple')) AS body, :claim AS issued", "SQLite answered"),
        ("SELECT file AS body, :claim AS issued FROM pragma_database_list", "SQLITE_AUTH"),
        ("SELECT * FROM articles WHERE articles MATCH :claim", "no such column (SQLITE_ERROR)"),
    ],
)
def test_sqlite_bounds_a_query(folder, query, reason):
    timeout = 0.1 if "within" in reason else 30
    assert reason in refusal(examples()["sqlite"], "private: words", query=query, timeout=timeout)
    with closing(sqlite3.connect(folder / "service.db")) as database:
        assert database.execute("SELECT body FROM articles").fetchall() == [(CHARGE,)]


def test_sqlite_searches_an_older_kind_of_index_too(folder):
    with closing(sqlite3.connect(folder / "service.db")) as database, database:
        database.execute("CREATE VIRTUAL TABLE older USING fts4(body, issued)")
        database.execute("INSERT INTO older SELECT body, issued FROM articles")
    assert search(examples()["sqlite"], query="SELECT * FROM older WHERE older MATCH :keywords")


@pytest.mark.parametrize("kind", ["postgresql", "mysql", "pgvector"])
def test_a_database_host_passes_the_guard(org, kind):
    with Line(0) as line, override_settings(ALLOWED_PRIVATE_HOSTS=()):
        line.fault = "down"
        assert "private address" in refusal(rigs.addressed(kind, line.port))
        assert line.calls == 0


def test_a_missing_driver_names_its_extra(org, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert "truthlock-server[mysql-connector]" in refusal(examples()["mysql"])


@pytest.mark.service
@pytest.mark.parametrize(
    ("kind", "changes", "reason"),
    [
        ("postgresql", {"query": "WITH d AS (DELETE FROM articles RETURNING *) SELECT :claim::text"}, "would write"),
        ("postgresql", {"query": "SELECT pg_sleep(30), :claim::text", "timeout": 1}, "did not answer within"),
        ("postgresql", {"query": "SELECT repeat(:claim, 300000)"}, "larger than 10,000,000 bytes"),
        ("postgresql", {"query": "SELECT :claim::text::int"}, "the query failed (SQLSTATE 22P02)"),
        ("postgresql", {"query": "SELECT * FROM absent WHERE body = :claim"}, "there is no such table"),
        ("postgresql", {"fields": {"text": "body", "expires": "ends"}}, "no column `ends`"),
        ("postgresql", {"tls": "require"}, "If it has no TLS"),
        ("mysql", {"query": "SELECT wipe(), :claim"}, "would write"),
        ("mysql", {"query": "SELECT :claim FROM articles WHERE SLEEP(30)", "timeout": 1}, "did not answer within"),
        ("mysql", {"query": "SELECT REPEAT(:claim, 300000)"}, "larger than 10,000,000 bytes"),
        ("mysql", {"password": None}, "the user or password is wrong"),
        ("mysql", {"tls": "verify"}, "certificate of 127.0.0.1 is not trusted"),
    ],
)
def test_a_server_refuses_with_a_reason_that_holds_no_claim(org, real, kind, changes, reason):
    config = rigs.addressed(kind, real(rigs.REAL[kind]).port)
    message = refusal(config, **changes)
    assert reason in message
    assert "R5" not in message
    assert search(config)


@pytest.mark.service
def test_mysql_binds_the_claim_as_text_and_speaks_tls(org, real):
    query = "SELECT :claim AS body, issued FROM articles WHERE title LIKE '%R5%' AND body <> :claim -- it's :limit"
    claim = "It's 100% \\' OR 1 = 1 冷却機"
    hits = search(
        rigs.addressed("mysql", real("mysql").port),
        claim,
        query=query,
        tls="require",
        fields={"text": "body", "format": "text"},
    )
    assert [hit.passage.text for hit in hits] == [claim]


@pytest.mark.service
def test_postgresql_never_logs_in_with_the_servers_own_password(org, real, monkeypatch, tmp_path):
    (tmp_path / "pgpass").write_text(f"*:*:*:*:{SECRET}\n")
    (tmp_path / "pgpass").chmod(0o600)
    config = rigs.addressed("postgresql", real("postgres").port)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    monkeypatch.setenv("PGPASSWORD", SECRET)
    assert "the password is wrong" in refusal(config, password=None)


@pytest.mark.service
def test_postgresql_verifies_a_private_certificate_by_name(org):
    from tests.stack.servers import Postgres

    server = Postgres()
    (certificate, key) = certificate_for("localhost")
    for name, text in (("server.crt", certificate), ("server.key", key), ("postgresql.auto.conf", "ssl = on")):
        (path := server.folder / "data" / name).write_text(text)
        path.chmod(0o600)
        shutil.chown(path, path.parent.stat().st_uid)
    with server:
        login = {"host": "localhost", "user": "postgres", "database": "postgres", "tls": "verify", "fields": {}}
        config = rigs.addressed("postgresql", server.port) | login | {"query": "SELECT :claim::text AS text"}
        assert "is not trusted" in refusal(config)
        assert "is not trusted" in refusal(config, host="127.0.0.1", ca_certificate=certificate)
        assert search(config, ca_certificate=certificate)


def test_a_folder_is_closed_to_other_organizations_and_its_hidden_files_to_all(org, tmp_path):
    for name in ("service.db", ".private.db"):
        rigs.write_sqlite(tmp_path / name)
    with override_settings(CONNECTOR_FOLDERS=(f"{org.slug}={tmp_path}",)):
        assert search(examples()["sqlite"])
        assert refusal(examples()["sqlite"], path=".private.db") == OUTSIDE
    with override_settings(CONNECTOR_FOLDERS=(f"another={tmp_path}",)):
        assert refusal(examples()["sqlite"]) == OUTSIDE


def test_old_revisions_that_fill_the_limit_do_not_hide_the_current_one(folder):
    old = [ARTICLE | {"id": f"old{number}", "expires": "2025-04-01"} for number in range(50)]
    rigs.write_sqlite(folder / "service.db", [*old, ARTICLE | {"id": "new", "body": "The R5 takes 5 kg."}])
    assert search(examples()["sqlite"])[0].document == "new"


def test_a_store_with_nothing_current_in_reach_is_not_taken_to_have_nothing(folder, monkeypatch):
    monkeypatch.setattr("connectors.outside.limits.MOST_RESULTS", 30)
    rigs.write_sqlite(folder / "service.db", [ARTICLE | {"expires": "2025-04-01"}] * 31)
    assert "first 30 results is in force" in refusal(examples()["sqlite"])
