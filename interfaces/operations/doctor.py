"""Trying each part of an installation, and changing none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import uuid4

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS
from django.db import Error as DatabaseFailure
from redis import RedisError

from attestations import signing
from connectors.index import documents, reindexing
from connectors.inference.hub import DamagedModelError
from connectors.outside import breaker
from grading.graders.agents import prepare_local_models
from hierarchies.spec import HIERARCHY
from interfaces.operations import losses
from interfaces.operations.schema import pending_migrations
from orgs.infra import database, disk, shared_redis, storage
from orgs.jobs import broker
from orgs.jobs.queue import Queue, backlog
from orgs.models import Organization, Secret
from orgs.scope import org_scope
from orgs.secrets import stored_secrets
from truthlock.core.errors import NotFoundError, TruthLockError, UnavailableError

_LONGEST_WAIT = timedelta(minutes=5)
_SELF_EXPLAINING = "self_explaining"


@dataclass(frozen=True)
class Diagnosis:
    part: str
    problem: str = ""
    remedy: str = ""


def examine(*, with_models: bool) -> Iterator[Diagnosis]:
    remedy = (
        "Check TRUTHLOCK_DATABASE_URL, and that a superuser has run CREATE EXTENSION vector there."
        if database.is_postgres()
        else "Check the permissions and the free space of TRUTHLOCK_HOME."
    )
    schema = _try("database", _database, remedy)
    yield schema
    remedy = (
        "Check that the bucket exists, and TRUTHLOCK_S3_ENDPOINT_URL and the AWS credentials."
        if settings.S3_BUCKET
        else "Check the permissions and the free space of TRUTHLOCK_HOME."
    )
    files = _try("storage", _storage, remedy)
    yield files
    if with_models:
        yield _try("models", prepare_local_models)
    redis = Diagnosis("Redis")
    if settings.REDIS_URL:
        redis = _try("Redis", shared_redis.client().ping, "Start it, or mend TRUTHLOCK_REDIS_URL.")
        yield redis
    if schema.problem:
        return
    if not files.problem:
        yield from _stored_files()
    if pending := pending_migrations():
        remedy = "Make a backup, then start `truthlock serve`, which runs them. The other checks wait for that."
        yield Diagnosis("migrations", f"Migrations are pending: {pending:,}.", remedy)
        return
    for queue in () if redis.problem else Queue:
        command = f"truthlock worker --queue {queue}" if settings.REDIS_URL else "truthlock serve"
        yield _try(f"{queue} jobs", partial(_queue, queue), f"Run `{command}`, or give it more processes.")
    for org in Organization.objects.filter(active=True).order_by("slug"):
        with org_scope(org.id):
            findings = list(_organization(org.slug))
        yield from findings


def _stored_files() -> Iterator[Diagnosis]:
    for org_id, slug in losses.organizations(DEFAULT_DB_ALIAS).items():
        with org_scope(org_id):
            finding = _try(f"{slug}: snapshots and originals", _hashes, losses.FILE_REMEDY)
        yield finding


def _organization(slug: str) -> Iterator[Diagnosis]:
    remedy = (
        "Check TRUTHLOCK_KMS_ENDPOINT_URL, the AWS credentials and the key's policy. If the key is lost, rotate it."
        if settings.SIGNER == "kms"
        else ""
    )
    yield _try(f"{slug}: signing key", _signing_key, remedy)
    remedy = "List the earlier key in TRUTHLOCK_EARLIER_SECRET_KEYS, or apply them again."
    yield _try(f"{slug}: credentials", _secrets, remedy)
    yield _try(f"{slug}: index", _index, f"Wait for the workers, or run `truthlock reindex --org {slug}`.")
    for spec in HIERARCHY.current().spec.connectors:
        problem = breaker.state(spec.id).message
        yield Diagnosis(
            f"{slug}: connector {spec.id}", problem, "It is tried again until it is back." if problem else ""
        )


def _try(part: str, check: Callable[[], object], remedy: str = "") -> Diagnosis:
    try:
        check()
    except DamagedModelError as error:
        return Diagnosis(part, error.message, f"It is {error.path}.")
    except TruthLockError as error:
        return Diagnosis(part, error.message, "" if error.code == _SELF_EXPLAINING else remedy)
    except (DatabaseFailure, RedisError) as error:
        return Diagnosis(part, str(error).splitlines()[0], remedy)
    return Diagnosis(part)


def _database() -> None:
    try:
        pending_migrations()
    except NotFoundError as error:
        raise NotFoundError(error.message, code=_SELF_EXPLAINING) from None
    if database.is_postgres():
        (version,) = database.first_row("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
        if tuple(map(int, version.split(".")[:2])) < (0, 8):
            raise UnavailableError(f"pgvector is at {version}. Update it to 0.8 or later.", code=_SELF_EXPLAINING)


def _secrets() -> None:
    if undecryptable := Secret.objects.count() - len(stored_secrets()):
        raise UnavailableError(f"The secret key does not open {undecryptable:,} of them.")


def _hashes() -> None:
    if lost := losses.lost_files(DEFAULT_DB_ALIAS, storage.installed()):
        raise UnavailableError(losses.listed(lost))


def _storage() -> None:
    if not settings.S3_BUCKET and not settings.HOME.is_dir():  # The probe would make it.
        raise NotFoundError(f"There is no folder {settings.HOME}.", code=_SELF_EXPLAINING)
    if disk.is_full():
        raise UnavailableError(disk.FULL)
    store = storage.installed()
    key = f"probe-{uuid4()}"
    store.put(key, b"probe")
    store.get(key)
    next(store.keys("orgs/"), None)
    store.delete(key)


def _queue(queue: Queue) -> None:
    if settings.REDIS_URL and not broker.has_worker(queue):
        raise UnavailableError("No worker has been seen in the last half minute.")
    jobs, waited = backlog(queue)
    if waited > _LONGEST_WAIT:
        raise UnavailableError(f"{jobs:,} are due, the oldest for {waited.total_seconds() / 60:,.0f} minutes.")


def _signing_key() -> None:
    if settings.SIGNER == "kms" and not signing.active_key().kms_arn:
        raise UnavailableError("Its key is a file. Run `truthlock signing-keys rotate`.", code=_SELF_EXPLAINING)
    signing.check_signer()


def _index() -> None:
    due = reindexing.outdated(HIERARCHY.current().spec.sources.values())
    if unsearchable := due.keys() - documents.indexed_keys():
        raise UnavailableError(f"{len(unsearchable):,} documents were indexed by another model or a newer release.")
    if due:
        raise UnavailableError(f"{len(due):,} documents are still searched as an older release read them.")
