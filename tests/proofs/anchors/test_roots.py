import json
from importlib.resources import files
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives.serialization import Encoding

from tests.proofs.anchors.services import Authority, Certifier, new_key, pem, roots_of
from truthlock.proofs.anchors.findings import AnchorOutcome
from truthlock.proofs.anchors.public_logs import PUBLIC_LOGS
from truthlock.proofs.anchors.timestamps import check_timestamp
from truthlock.proofs.errors import UnreadableError

ROOT = Certifier("Root").root


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pem_is_read_however_an_editor_saved_it(encoding):
    text = f"subject=Root\n{pem(ROOT)}\n{pem(new_key().public_key())}".replace("\n", "\r\n")
    roots = roots_of(text.encode(encoding))
    assert ([authority.certificate for authority in roots.timestampers], len(roots.logs)) == ([ROOT], 1)


def test_a_der_certificate_is_read():
    assert roots_of(ROOT.public_bytes(Encoding.DER)).timestampers[0].certificate == ROOT


def test_headers_are_read_from_bitcoin_core_and_from_esplora():
    root = bytes(range(32))
    headers = [
        {"height": 1, "merkleroot": root.hex(), "time": 60},
        {"height": 2, "merkle_root": root.hex(), "timestamp": 60},
    ]
    blocks = roots_of(json.dumps(headers)).blocks
    assert blocks[1] == blocks[2]
    assert (blocks[1].merkle_root, blocks[1].time.minute) == (root[::-1], 1)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        "words",
        '{"keys": []}',
        '{"height": 1}',
        '{"height": 1, "merkleroot": "00", "time": 1}',
        '{"cut": ',
        pem(ROOT)[:60] + pem(ROOT)[-60:],
    ],
)
def test_a_file_that_holds_no_root_is_refused_by_name(content):
    with pytest.raises(UnreadableError, match=r"^roots\.pem"):
        roots_of().add(content.encode(), "roots.pem")


def test_a_root_of_the_same_name_with_another_key_vouches_for_nothing(tmp_path):
    authority = Authority(tmp_path, "Clock")
    token = authority.stamp(b"words")
    assert check_timestamp(token, b"words", roots_of(authority.roots)).confirmed
    assert (
        check_timestamp(token, b"words", roots_of(pem(Certifier("Clock root").root))).outcome == AnchorOutcome.UNCHECKED
    )


def test_the_built_in_logs_are_those_of_sigstores_own_trusted_root():
    folder = files("sigstore") / "_store" / quote("https://tuf-repo-cdn.sigstore.dev", safe="")
    root = json.loads((folder / "trusted_root.json").read_bytes())
    addresses = [log["baseUrl"] for log in root["tlogs"]]
    assert dict(zip(addresses, roots_of(root).logs, strict=True)) == PUBLIC_LOGS
