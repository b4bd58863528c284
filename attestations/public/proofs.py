"""What a checker fetches: an organization's keys, and its log's checkpoints and consistency proofs."""

from typing import Literal

from django.http import HttpResponse
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from attestations import signing
from attestations.records import log
from orgs.api.public import PublicView
from orgs.api.schema import documented
from orgs.organizations import find_org
from orgs.scope import org_scope
from truthlock.core.schema import parse


class Jwk(BaseModel):
    kty: str
    crv: str
    x: str
    y: str
    kid: str = Field(description="Its RFC 7638 thumbprint.")
    use: str
    alg: str
    iss: str = Field(description="The only issuer that it signs for.")
    status: Literal["active", "retired"]


class Jwks(BaseModel):
    keys: list[Jwk]
    revoked: list[str] = Field(description="The ids of the keys that are no longer to be trusted.")


class Sizes(BaseModel):
    old: int = Field(alias="from", ge=0, description="The size of the earlier checkpoint.")
    new: int = Field(alias="to", ge=0, description="The size of the later one.")


class ConsistencyProof(Sizes):
    path: list[str]


class JwksView(PublicView):
    @documented("Get the signing keys", {200: Jwks})
    def get(self, request: Request, slug: str) -> Response:
        """The public keys, past ones included. `truthlock check-bundle` takes them as `--trust`."""
        with org_scope(find_org(slug).id):
            return Response(signing.jwks())


class CheckpointView(PublicView):
    @documented("Get the newest checkpoint", {(200, "text/plain"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The head of the organization's log, as a C2SP signed note."""
        with org_scope(find_org(slug).id):
            return HttpResponse(log.checkpoint().note, content_type="text/plain; charset=utf-8")


class ConsistencyView(PublicView):
    @documented("Prove that the log only grew", {200: ConsistencyProof}, query=(Sizes,))
    def get(self, request: Request, slug: str) -> Response:
        """The RFC 9162 consistency proof between two sizes of the log, in hex."""
        sizes = parse(Sizes, request.query_params.dict())
        with org_scope(find_org(slug).id):
            path = log.consistency_path(sizes.old, sizes.new)
        return Response(sizes.model_dump(by_alias=True) | {"path": [node.hex() for node in path]})
