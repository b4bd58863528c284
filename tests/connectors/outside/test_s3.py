from datetime import date

import pytest

from connectors.outside import config_warnings
from connectors.outside.s3 import client
from orgs.roles import COMMAND_LINE
from orgs.secrets import set_secrets
from tests.connectors.outside import rigs
from tests.connectors.outside.kit import connector, refusal, search
from tests.connectors.outside.stand_ins import bucket
from tests.connectors.reading.files import as_docx
from tests.tenants import CHARGE, SWITCH

HELD = (CHARGE.encode(), {})


def fetched(server):
    return [request.path.rpartition("/")[2] for request in server.requests if "list-type" not in request.path]


def test_every_page_of_documents_is_read_and_nothing_else(org, server):
    others = ["bulletins/photo.png", "bulletins/drafts/b.md", "bulletins/~$b.docx", "bulletins/folder.md/"]
    objects = dict.fromkeys(["bulletins/a 1.md", *others, "bulletins/b.TXT"], HELD)
    hits = search(rigs.playing("s3", server, bucket(objects)), fields={"effective": "last_modified"})
    assert {(hit.document, hit.title) for hit in hits} == {("bulletins/a 1.md", "a 1"), ("bulletins/b.TXT", "b")}
    assert hits[0].stamp.effective == date(2025, 4, 5)


def test_only_what_has_changed_is_read_again(org, server):
    objects = {"a.md": HELD, "b.md": HELD, "c.md": HELD}
    config = rigs.playing("s3", server, bucket(objects))
    search(config)
    objects["b.md"] = (SWITCH.encode(), {"x-amz-meta-superseded-by": "a.md"})
    del objects["c.md"]
    server.requests.clear()
    found = {hit.document: (hit.passage.text, hit.stamp.superseded_on) for hit in search(config)}
    assert found == {"a.md": (CHARGE, None), "b.md": (SWITCH, date.min)}
    assert set(fetched(server)) == {"b.md"}


def test_a_document_that_cannot_be_read_is_named(org, server):
    config = rigs.playing("s3", server, bucket({"a.md": HELD, "b.pdf": (b"not one", {})}))
    assert refusal(config).startswith("b.pdf: The file is empty, damaged")
    assert search(config, exclude=["*.pdf"])


@pytest.mark.parametrize("key", ["./b.md", "x/../a.md", "../other/b.md"])
def test_a_key_that_a_url_would_resolve_to_another_is_named_and_never_fetched(org, server, key):
    config = rigs.playing("s3", server, bucket({"a.md": HELD, key: HELD}))
    assert refusal(config).startswith(f"{key}: Its key has a part")
    assert fetched(server) in ([], ["a.md"])
    assert search(config, exclude=[key])


def test_a_document_in_another_format_is_not_passed_over(org, server):
    config = rigs.playing("s3", server, bucket({"a.md": HELD, "b.ppt": (b"slides", {})}))
    assert refusal(config).startswith("b.ppt: .ppt files cannot be read")


def test_a_bucket_that_is_too_large_is_refused_rather_than_sampled(org, server, monkeypatch):
    monkeypatch.setattr(client, "MOST_DOCUMENTS", 1)
    assert "Narrow `prefix`" in refusal(rigs.playing("s3", server, bucket({"a.md": HELD, "b.md": HELD})))


def test_the_servers_own_credentials_are_never_used(org, server, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
        monkeypatch.setenv(name, "the-servers-own")
    config = rigs.playing("s3", server)
    search(config, access_key_id=None, secret_access_key=None)
    assert not any("authorization" in request.headers for request in server.requests)
    search(config)
    assert "the-servers-own" not in str(server.requests)


@pytest.mark.service
def test_requests_are_signed_rightly_for_any_key(org, real):
    server = real("minio")
    key = "odd ones/ü+ (1)&=%20?#.docx"
    server.client("s3").put_object(Bucket="service-documents", Key=key, Body=as_docx(SWITCH))
    config = rigs.addressed("s3", server.port) | {"prefix": "odd ones/"}
    assert "HTTP 403. Check the credentials" in refusal(config)
    set_secrets(rigs.MINIO_KEYS, actor=COMMAND_LINE)
    assert [(hit.document, hit.passage.text) for hit in search(config)] == [(key, SWITCH)]


def test_a_misspelt_name_of_metadata_fails_the_search(org, server):
    objects = {"a.md": HELD, "b.md": (SWITCH.encode(), {"x-amz-meta-valid-until": "2020-01-01"})}
    config = rigs.playing("s3", server, bucket(objects))
    assert "No result has `valid_untill`" in refusal(config, fields={"expires": "valid_untill"})
    assert search(config, fields={"expires": "valid_until"})


def test_a_bucket_where_nothing_expires_is_searched_and_only_its_test_doubts_the_name(org, server):
    config = rigs.playing("s3", server, bucket({"a.md": HELD})) | {"fields": {"expires": "valid_until"}}
    assert search(config)
    with config_warnings.gathered() as noted:
        connector(config).health()
    assert list(noted) == ["expires"]
