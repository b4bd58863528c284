"""The installation's own S3 and KMS clients. A tenant's connector or agent never uses these."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal

from django.conf import settings

from orgs.infra import database
from truthlock.core.errors import UnavailableError

Service = Literal["s3", "kms"]


@contextmanager
def using(service: Service, *, code: str | None = None) -> Iterator[Any]:
    """Yield a client, and turn its errors into UnavailableError."""
    from botocore.exceptions import BotoCoreError, ClientError

    database.release_connection()
    try:
        yield _client(service, settings.AWS_ENDPOINTS[service], os.getpid())
    except ClientError as error:
        cause = error.response.get("Error", {}).get("Code")
        raise UnavailableError(f"{service.upper()} refused {error.operation_name}: {cause}.", code=code) from error
    except BotoCoreError as error:
        raise UnavailableError(f"{service.upper()} cannot be used: {type(error).__name__}.", code=code) from error


@cache
def _client(service: Service, endpoint: str | None, process_id: int) -> Any:
    import boto3
    from botocore.config import Config

    config = Config(connect_timeout=3, read_timeout=10, retries={"max_attempts": 1}, max_pool_connections=32)
    return boto3.Session().client(service, endpoint_url=endpoint, config=config)
