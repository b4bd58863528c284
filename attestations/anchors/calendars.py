"""OpenTimestamps calendars. They answer at once with a promise, and hours later with a path to a Bitcoin block."""

import hashlib
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from attestations.anchors.exchange import ServiceProof, host_of, send
from attestations.anchors.spec import OpenTimestamps
from truthlock.core.errors import UnavailableError
from truthlock.proofs.anchors.bitcoin import blocks_reached, read_ots
from truthlock.proofs.anchors.findings import reading, require_library
from truthlock.proofs.canonical import Json, from_base64, to_base64
from truthlock.proofs.errors import UnreadableError

logger = logging.getLogger(__name__)

_PUBLIC_CALENDAR = re.compile(
    r"https://([a-z0-9-]+\.)+calendar\.(opentimestamps\.org|eternitywall\.com|catallaxy\.com)"
)
_MOST_BYTES = 10_000


def submit(spec: OpenTimestamps, message: bytes) -> ServiceProof:
    require_library("opentimestamps", "anchors")
    from opentimestamps.core.op import OpAppend, OpSHA256
    from opentimestamps.core.timestamp import DetachedTimestampFile, Timestamp

    ots = DetachedTimestampFile(OpSHA256(), Timestamp(hashlib.sha256(message).digest()))
    salted = ots.timestamp.ops.add(OpAppend(secrets.token_bytes(16))).ops.add(OpSHA256())
    answered = []
    for url in spec.calendars:
        try:
            _extend(salted, f"{url.rstrip('/')}/digest", salted.msg)
            answered.append(host_of(url))
        except (UnavailableError, UnreadableError) as error:
            logger.warning("The calendar %s took no digest. %s", host_of(url), error)
    if not answered:
        raise UnavailableError("No OpenTimestamps calendar answered.")
    return _proof_of(ots, ", ".join(dict.fromkeys(answered)))


def complete(spec: OpenTimestamps, proof: Json) -> ServiceProof | None:
    """Ask each calendar that has promised, until one has reached a block."""
    ots = read_ots(from_base64(proof["ots"]))
    listed = [calendar.rstrip("/") for calendar in spec.calendars]
    for step, url in list(_promises(ots.timestamp)):
        if url in listed or _PUBLIC_CALENDAR.fullmatch(url):  # The address came in a reply, so it could be any.
            with suppress(UnavailableError, UnreadableError):  # "Not yet" is a 404.
                _extend(step, f"{url}/timestamp/{step.msg.hex()}")
            if blocks_reached(ots):
                return _proof_of(ots, host_of(url))
    return None


def _extend(step: Any, url: str, content: bytes | None = None) -> None:
    from opentimestamps.core.serialize import BytesDeserializationContext
    from opentimestamps.core.timestamp import Timestamp

    reply = send(url, content, {"Accept": "application/vnd.opentimestamps.v1"}, _MOST_BYTES)
    with reading("The reply"):
        context = BytesDeserializationContext(reply)
        further = Timestamp.deserialize(context, step.msg)
        context.assert_eof()
    step.merge(further)


def _promises(step: Any) -> Iterator[tuple[Any, str]]:
    from opentimestamps.core.notary import PendingAttestation

    for attestation in step.attestations:
        if isinstance(attestation, PendingAttestation):
            yield step, attestation.uri.rstrip("/")
    for following in step.ops.values():
        yield from _promises(following)


def _proof_of(ots: Any, service: str) -> ServiceProof:
    from opentimestamps.core.serialize import BytesSerializationContext

    context = BytesSerializationContext()
    ots.serialize(context)
    # It is read back, because replies that each parse may nest too deeply once they are merged.
    blocks = blocks_reached(read_ots(context.getbytes()))
    reference = f"Bitcoin block {blocks[0][0]}" if blocks else ""
    return ServiceProof(service, {"ots": to_base64(context.getbytes())}, reference=reference, confirmed=bool(blocks))
