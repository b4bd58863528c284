"""How the official records of an address have changed. These routes ask no outside service."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from grading.places.history import chains
from grading.places.history.chains import HowMany, SourceHistory, WhichPlace
from orgs.api.base import OrgView, reply
from orgs.api.schema import documented
from orgs.roles import Capability


class AddressHistoryView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Read the source history of an address", {200: SourceHistory}, query=(WhichPlace, HowMany))
    def get(self, request: Request) -> Response:
        """One hash chain for each question about the address that a record rests on and a source still asks."""
        return reply(chains.of_address(self.query(WhichPlace), self.query(HowMany).latest))


class RecordHistoryView(OrgView):
    needs = {"GET": Capability.READ}

    @documented("Read the source history of a verification", {200: SourceHistory}, query=(HowMany,))
    def get(self, request: Request, verification_id: UUID) -> Response:
        """One hash chain for each question about an address that the verification rests on, or once did."""
        return reply(chains.of_verification(verification_id, self.query(HowMany).latest))
