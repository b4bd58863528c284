"""An entry of the trust registry, and gtv's file of them."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from connectors.reading.decoding import decode
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import Line, Spec, parse, refuse_repeats
from truthlock.proofs import dids
from truthlock.proofs.errors import UnreadableError
from truthlock.proofs.signers import ExpectedIdentity

WEIGHTS = {"TIER_1": 1.0, "TIER_2": 0.7, "TIER_3": 0.4}


def _did(text: str) -> str:
    did = text.strip()
    try:
        if did.startswith("did:key:"):
            dids.key_document(did)
        else:
            dids.web_address(did)
    except UnreadableError as error:
        raise ValueError(str(error).rstrip(".")) from None
    return did


def _tier(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


Did = Annotated[str, AfterValidator(_did)]
Note = Annotated[Line, Field(max_length=2_000)]


class Entry(Spec):
    did: Did
    trust_tier: Annotated[Literal["TIER_1", "TIER_2", "TIER_3"], BeforeValidator(_tier)]
    display_name: Annotated[Line, Field(max_length=200)] | None = None
    expected_fulcio_oidc: Note | None = None
    expected_issuer_email: Note | None = None
    notes: Note | None = None

    @property
    def identity(self) -> ExpectedIdentity:
        return ExpectedIdentity(
            email=(self.expected_issuer_email or "").strip() or None,
            oidc_issuer=(self.expected_fulcio_oidc or "").strip() or None,
        )


def read_registry(data: bytes) -> list[Entry]:
    try:
        listed = json.loads(decode(data).lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"The registry file is not JSON: {error}.") from None
    if not isinstance(listed, list):
        raise InvalidInputError("A registry file is a JSON list, with one object for each issuer.")
    entries = [parse(Entry, fields, (index,)) for index, fields in enumerate(listed)]
    refuse_repeats("DID", (((index, "did"), entry.did) for index, entry in enumerate(entries)))
    return entries
