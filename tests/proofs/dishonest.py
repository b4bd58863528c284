"""An issuer who lies: it changes an honest bundle, and then signs all of it properly with a key of its own.

`python -m tests.proofs.dishonest` freezes each of FROZEN that has no file yet.
"""

import copy
import json
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec

from truthlock.proofs import merkle
from truthlock.proofs.bundles import contents_digest
from truthlock.proofs.canonical import canonical, digest, to_base64
from truthlock.proofs.checkpoints import Checkpoint
from truthlock.proofs.commitments import commit, commitments_in
from truthlock.proofs.keys import ALGORITHM, PublicKey, with_low_s

HONEST = Path(__file__).parent / "vectors/v1"
FOLDER = HONEST / "dishonest"
OTHER_ID = "00000000-0000-4000-8000-000000000000"

_KEY = ec.derive_private_key(2**128 + 1, ec.SECP256R1())  # It signs nothing but these.
_PUBLIC = PublicKey(_KEY.public_key())
JWKS = {"keys": [_PUBLIC.jwk | {"kid": _PUBLIC.kid}]}


class Lie:
    """A bundle to change. Its claims are: a courtesy, one that is verified and later contradicted, and one ruled on."""

    def __init__(self, links):
        self.bundle = json.loads((HONEST / "ruled-and-refreshed.json").read_bytes())
        del self.bundle["attestations"][links:]
        self.bundle["manifest"]["statement"]["stale_claims"] = []

    @property
    def statement(self):
        return self.bundle["attestations"][-1]["statement"]

    @property
    def header(self):
        return self.leaves()[0]

    def leaves(self, link=-1):
        return self.bundle["attestations"][link]["leaves"]

    def claim(self, number, link=-1):
        return self.leaves(link)[number]

    @property
    def backing(self):
        return next(cited for cited in self.claim(2)["evidence"] if cited["stance"] == "supports")

    def text(self, words):
        salt = bytes(32)
        self.bundle["texts"].append({"commitment": commit(salt, words), "salt": salt.hex(), "text": words})
        return {"commitment": commit(salt, words)}

    def change_snapshot(self, cited, **members):
        content = next(kept["content"] for kept in self.bundle["snapshots"] if kept["sha256"] == cited["sha256"])
        cited["sha256"] = digest(content | members)
        self.bundle["snapshots"].append({"sha256": cited["sha256"], "content": content | members})

    def signed(self):
        bundle = copy.deepcopy(self.bundle)
        links = bundle["attestations"]
        _drop_unused(bundle)
        previous = None
        for link in links:
            statement = link["statement"]
            root = merkle.root([merkle.hash_leaf(canonical(leaf)) for leaf in link["leaves"]])
            statement |= {"key_id": _PUBLIC.kid, "root": root.hex(), "leaf_count": len(link["leaves"])}
            if previous:
                statement["supersedes"] |= previous
            link["signature"] = to_base64(_sign(canonical(statement)))
            previous = {"id": statement["id"], "sha256": digest(statement)}
        bundle["checkpoint"] = _logged(links)
        manifest = bundle["manifest"]["statement"]
        manifest |= {"key_id": _PUBLIC.kid, "head": previous, "contents_sha256": contents_digest(bundle)}
        bundle["manifest"]["signature"] = to_base64(_sign(canonical(manifest)))
        return bundle


def _sign(message):
    return with_low_s(_KEY.sign(message, ALGORITHM))


def _drop_unused(bundle):
    leaves = [leaf for link in bundle["attestations"] for leaf in link["leaves"]]
    committed = {commitment for _, commitment in commitments_in(leaves)}
    cited = {cited["sha256"] for leaf in leaves for cited in leaf.get("evidence", ())}
    bundle["texts"] = [text for text in bundle["texts"] if text["commitment"] in committed]
    bundle["snapshots"] = [snapshot for snapshot in bundle["snapshots"] if snapshot["sha256"] in cited]


def _logged(links):
    hashes = [merkle.hash_leaf(canonical(link["statement"])) for link in links]
    for index, link in enumerate(links):
        path = [merkle.root(hashes[start:end]).hex() for start, end in merkle.inclusion_ranges(index, len(links))]
        link["log"] = {"index": index, "path": path}
    checkpoint = Checkpoint(links[0]["statement"]["issuer"], len(links), merkle.root(hashes), 0, "0" * 64)
    return checkpoint.note(_PUBLIC, _sign(checkpoint.body.encode()))


def told(links, change):
    lie = Lie(links)
    change(lie)
    return lie.signed()


FROZEN = {
    # Its name, which starts with the exit code: how many links it has, the change, and words of the refusal.
    "4-raised-with-no-ruling": (3, lambda lie: lie.claim(2).update(grade="verified"), "with no ruling"),
    "5-unknown-grade": (1, lambda lie: lie.claim(2).update(grade="excellent"), "grade"),
    "4-quote-not-in-snapshot": (1, lambda lie: lie.backing.update(quote=lie.text("It is so.")), "quote is not in"),
    "5-time-in-words": (1, lambda lie: lie.statement.update(issued_at="yesterday"), "issued_at"),
    "5-float-in-a-leaf": (1, lambda lie: lie.claim(2).update(weight=0.5), "float"),
    "5-snapshot-of-unknown-version": (1, lambda lie: lie.change_snapshot(lie.backing, version=2), "version"),
    "4-claim-id-changed": (2, lambda lie: lie.claim(2).update(id=OTHER_ID), "other claims"),
    "4-header-of-another-organization": (1, lambda lie: lie.header.update(organization=OTHER_ID), "another organiz"),
    "4-wrong-chain-sha256": (1, lambda lie: lie.header["grading"].update(chain_sha256="0" * 64), "chain of agents"),
}


def freeze():
    FOLDER.mkdir(exist_ok=True)
    files = {"jwks": JWKS, "honest": Lie(3).signed()}
    files |= {name: told(links, change) for name, (links, change, _) in FROZEN.items()}
    for name, value in files.items():
        if not (path := FOLDER / f"{name}.json").exists():
            path.write_bytes(canonical(value) + b"\n")


if __name__ == "__main__":
    freeze()
