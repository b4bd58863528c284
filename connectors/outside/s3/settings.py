"""The settings of an S3 connector."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from connectors.outside.fields import Facts
from connectors.outside.spec import Credential, OutsideSpec, StoreUrl, Timeout
from truthlock.core.schema import AnyText, FieldError, matching


class S3Settings(OutsideSpec):
    """All of the spec but `connect`, so that the connector's parts can read it without importing the connector."""

    type: Literal["s3"]
    bucket: Annotated[str, *matching("[A-Za-z0-9][A-Za-z0-9_.-]{1,254}", "give the bucket's name alone, with no s3://")]
    prefix: AnyText = ""
    exclude: tuple[str, ...] = ()
    region: Annotated[str, *matching("[a-z0-9-]{1,40}", "write a region as us-east-1")] = "us-east-1"
    url: StoreUrl | None = None
    access_key_id: Credential | None = None
    secret_access_key: Credential | None = None
    fields: Facts = Facts()
    timeout: Timeout = 30
    relist_seconds: float | None = Field(None, ge=0, le=86_400, exclude_if=lambda seconds: seconds is None)
    """How old a listing may be when a claim is searched for. If not given, that depends on the bucket's size."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if (self.access_key_id is None) != (self.secret_access_key is None):
            raise FieldError((), "give both access_key_id and secret_access_key, or neither for a public bucket")
        return self
