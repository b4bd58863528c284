"""The KPP provenance API. Its receipts cannot be checked offline, so the service is asked to confirm each one."""

from datetime import timedelta

from pydantic import AwareDatetime, BaseModel, Field, StrictBool

from attestations.anchors.exchange import ServiceProof, host_of, post_json
from attestations.anchors.spec import Kpp
from orgs.secrets import reveal
from truthlock.proofs.canonical import Json, sha256
from truthlock.proofs.errors import require

_KEPT = ("receipt_id", "receipt", "content_hash", "time", "time_source")
"""The reply also tells of the account's quota, which is nobody else's business."""


class _Seal(BaseModel):
    content_hash: str
    time: AwareDatetime


class _Issued(_Seal):
    receipt_id: str = Field(pattern=r"^[0-9a-f]{24}$")


class _Answer(BaseModel):
    verified: StrictBool


def submit(kpp: Kpp, message: bytes) -> ServiceProof:
    content_hash = f"sha256:{sha256(message)}"
    reply = post_json(kpp.url, "/v1/anchor", {"content_hash": content_hash}, {"X-API-Key": reveal(kpp.key)})
    issued = _Issued.model_validate(reply)
    require(issued.content_hash == content_hash, "The receipt is of something else.")
    proof = {name: reply[name] for name in _KEPT if name in reply}
    return ServiceProof(host_of(kpp.url), proof, issued.time, f"receipt {issued.receipt_id}", confirmed=False)


def complete(kpp: Kpp, proof: Json) -> ServiceProof | None:
    """This is a step of its own so that asking again spends no more of the quota."""
    issued = _Issued.model_validate(proof)
    reply = post_json(kpp.url, "/v1/verify", {"receipt_id": issued.receipt_id})
    if not _Answer.model_validate(reply).verified:
        return None
    held = _Seal.model_validate(reply)
    require(
        held.content_hash == issued.content_hash and abs(held.time - issued.time) <= timedelta(seconds=1),
        "KPP holds another hash or time than its receipt has.",
    )
    return ServiceProof(host_of(kpp.url), proof, issued.time, f"receipt {issued.receipt_id}")
