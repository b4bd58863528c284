"""Verifications under faults. `python -m tests.production.faults` submits 1,000."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psycopg
import redis

from tests.stack.processes import wait_until
from tests.stack.production import Installation, Services
from truthlock.proofs.bundles import check_bundle
from truthlock.proofs.checkpoints import check_growth, open_checkpoint
from truthlock.proofs.keys import Trust

SLUGS = ("north", "south")
OUTAGE_SECONDS = 3


def org_file(slug):
    hierarchy = {"tiers": [], "request_documents": {"max_grade": "verified"}}
    return {"org": {"slug": slug}, "hierarchy": hierarchy}


def submit(client, number):
    """Retry as a careful caller does. Each has evidence of its own, so that each needs S3."""
    text = f"The R5 chiller has {number} fins."
    body = {"response": text, "documents": [{"text": text, "effective": "2025-01-01", "revision": "1"}]}

    def attempt():
        with suppress(httpx.TransportError):
            reply = client.post("/api/v1/verifications", json=body, headers={"Idempotency-Key": str(number)})
            return reply.is_success and reply.json()["id"]

    return wait_until(attempt, "a submission to be accepted", seconds=300)


def faults(services, workers):
    def restart(process, stop):
        stop()
        time.sleep(OUTAGE_SECONDS)
        process.start()

    def pause_kms():
        services.moto.send(signal.SIGSTOP)
        time.sleep(25)  # Longer than a client waits, with its retry.
        services.moto.send(signal.SIGCONT)

    return {
        "kill a worker": lambda: restart(workers[0], workers[0].kill),
        "flush Redis": redis.Redis.from_url(services.redis.url).flushall,
        "restart PostgreSQL": lambda: restart(services.postgres, services.postgres.stop),
        "stop S3": lambda: restart(services.minio, services.minio.kill),
        "kill the other worker": lambda: restart(workers[1], workers[1].kill),
        "stop KMS": pause_kms,
    }


def run(services, total):
    """Each fault strikes while its share of the verifications is in flight. Return how many were checked."""
    with Installation(services.new_environ()) as site:
        clients = [site.create_org(org_file(slug)) for slug in SLUGS]
        workers = [site.work("--processes", 2) for _ in range(2)]
        site.serve()
        notes = [client.get(f"/orgs/{slug}/log/checkpoint").text for client, slug in zip(clients, SLUGS, strict=True)]
        injections = list(faults(services, workers).values())
        accepted = []
        with ThreadPoolExecutor(4) as pool:
            for turn, inject_fault in enumerate(injections):
                numbers = range(turn, total, len(injections))
                submissions = [pool.submit(submit, clients[number % 2], number) for number in numbers]
                submissions[len(submissions) // 2].result()
                inject_fault()
                for number, submission in zip(numbers, submissions, strict=True):
                    accepted.append((number % 2, submission.result()))
        check(site, clients, notes, accepted)
        return len(accepted)


def check(site, clients, notes, accepted):
    trusts = [Trust.from_jwks(clients[0].get(f"/orgs/{slug}/jwks.json").json()) for slug in SLUGS]
    for org, verification in accepted:
        client = clients[org]

        def finished(client=client, verification=verification):
            record = client.get(f"/api/v1/verifications/{verification}?wait=60").json()
            return record["status"] in ("completed", "failed") and record

        record = wait_until(finished, "a verification to finish", seconds=600)
        assert (record["status"], record["grade"]) == ("completed", "verified"), record
        bundle = client.get(f"/api/v1/attestations/{record['attestation']['id']}/export").json()
        assert len(check_bundle(bundle, trusts[org]).chain) == 1
    with psycopg.connect(site.environ["TRUTHLOCK_DATABASE_URL"]) as database:
        tables = ("claims_verification", "attestations_attestation")
        counts = [database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]
    assert counts == [len(accepted)] * 2
    for org, (slug, note) in enumerate(zip(SLUGS, notes, strict=True)):
        old = open_checkpoint(note, trusts[org])
        new = open_checkpoint(clients[0].get(f"/orgs/{slug}/log/checkpoint").text, trusts[org])
        check_growth(old, new, [])
        assert new.size == sum(owner == org for owner, _ in accepted)


if __name__ == "__main__":
    with Services(durable=True) as running:
        checked = run(running, int(sys.argv[1]) if sys.argv[1:] else 1_000)
    print(f"{checked:,} verifications were accepted. Each has exactly one attestation, and every export checks.")
