from tests.attestations.anchors.conftest import authority, stamped
from tests.attestations.anchors.test_rekor import anchored
from tests.proofs.test_envelopes import command

__all__ = ["anchored", "authority", "command", "stamped"]
