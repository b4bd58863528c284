"""The seven ways to fake provenance. Each gives a text, a receipt, and words of the reason for refusing it."""

from uuid import uuid4

from truthlock.proofs.canonical import from_base64, to_base64

TEXT = "The R5 chiller holds 4.2 kg of refrigerant. ✓ é"


def restated(receipt, **changes):
    return receipt | {"statement": receipt["statement"] | changes}


def forgeries_of(receipt):
    digest = receipt["statement"]["content_sha256"]
    time = receipt["statement"]["issued_at"]
    flipped = ("1" if digest[0] == "0" else "0") + digest[1:]
    signature = from_base64(receipt["signature"])
    altered = to_base64(signature[:-1] + bytes([signature[-1] ^ 1]))
    return {
        "another text": (TEXT.replace("4.2", "4.3"), receipt, "other content"),
        "a flipped hash digit": (TEXT, restated(receipt, content_sha256=flipped), "signature"),
        "a time moved by a year": (TEXT, restated(receipt, issued_at=f"{int(time[:4]) - 1}{time[4:]}"), "signature"),
        "an unreadable time": (TEXT, restated(receipt, issued_at="last spring"), "not a time"),
        "an altered signature": (TEXT, receipt | {"signature": altered}, "signature"),
        "an invented id": (TEXT, restated(receipt, id=str(uuid4())), "signature"),
        "no receipt": (TEXT, None, "no receipt"),
    }
