"""What an S3 connector costs on a bucket of 10,000 small documents, against 1,000.

usage: python -m benchmarks.buckets [--postgres]

Two servers run side by side on a real MinIO, with stand-ins for the models. Each claim is about another document, and
shares some of its words with every document in the bucket.
"""

import io
import random
import sys
import tarfile
import time
from contextlib import ExitStack
from functools import partial

from benchmarks.rig.measuring import (
    STAND_INS,
    UNLIMITED,
    completed,
    cpu_seconds,
    in_turns,
    org_file,
    peak_megabytes,
    report,
    seconds_for,
)
from tests.stack.production import AWS_ENVIRON, Installation, Services
from tests.stack.servers import Minio

SMALL = 1_000
LARGE = 10_000
RELIST_SECONDS = 60
PARTS = ("pump", "valve", "boiler", "fan", "filter", "chiller", "gearbox", "conveyor", "burner", "mixer", "hoist")
SITES = ("quay", "mill", "depot", "foundry", "dairy", "kiln", "pressroom", "yard", "cellar", "workshop")


def facts_of(number):
    chance = random.Random(number)
    unit = f"{chance.choice(PARTS)} U{number}"
    return [
        f"The {unit} in the {chance.choice(SITES)} is inspected every {chance.randrange(2, 900)} days.",
        f"A fitter drains {chance.randrange(2, 900)} litres from {unit} before it is moved.",
        f"The stores keep {chance.randrange(2, 900)} spare seals for {unit}.",
    ]


def key_of(number):
    return f"sheets/{number // SMALL}/{number}.md"


def fill(s3):
    """MinIO unpacks an archive, which is far quicker than a request for each object."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for number in range(LARGE):
            text = "\n\n".join(f"# Section {at}\n\n{fact}" for at, fact in enumerate(facts_of(number), 1)).encode()
            member = tarfile.TarInfo(key_of(number))
            member.size = len(text)
            member.mtime = time.time()
            archive.addfile(member, io.BytesIO(text))
    s3.create_bucket(Bucket="plant")
    s3.put_object(Bucket="plant", Key="all.tar", Body=packed.getvalue(), Metadata={"snowball-auto-extract": "true"})


class Deployment:
    def __init__(self, site, minio, documents):
        connector = {
            "id": "sheets",
            "type": "s3",
            "url": minio.url,
            "bucket": "plant",
            "prefix": "sheets/" if documents == LARGE else "sheets/0/",
            "access_key_id": "${AWS_ACCESS_KEY_ID}",
            "secret_access_key": "${AWS_SECRET_ACCESS_KEY}",
            "relist_seconds": RELIST_SECONDS,
        }
        sheets = {"id": "sheets", "connector": "sheets", "revision": "1", "effective": "2025-03-01"}
        self._api = site.create_org(org_file("plant", [sheets], connectors=[connector]))
        self.pid = site.serve().pid
        self._numbers = iter(random.Random(0).sample(range(1, documents), 100))
        self.indexing_seconds = seconds_for(self.wait_for, facts_of(0)[0], "verified", "refused")
        self.indexing_cpu = cpu_seconds(self.pid)

    def grade(self, claim):
        return completed(self._api, claim)["grade"]

    def wait_for(self, claim, wanted, meanwhile):
        while (grade := self.grade(claim)) != wanted:
            assert grade == meanwhile, grade
            time.sleep(3)

    def seconds_a_claim(self):
        started = time.perf_counter()
        grade = self.grade(facts_of(next(self._numbers))[0])
        assert grade == "verified", grade
        return time.perf_counter() - started


def main():
    with ExitStack() as stack:
        minio = stack.enter_context(Minio())
        fill(minio.client("s3"))
        services = stack.enter_context(Services()) if "--postgres" in sys.argv else None
        deployments = []
        for documents in (LARGE, SMALL):
            database = services.new_environ() | {"TRUTHLOCK_REDIS_URL": ""} if services else {}
            site = stack.enter_context(Installation(UNLIMITED | AWS_ENVIRON | database, STAND_INS))
            deployments.append(Deployment(site, minio, documents))
        large, small = deployments
        what = f"{LARGE:,} documents, against {SMALL:,}"

        detail = f"{large.indexing_cpu:.0f} and {small.indexing_cpu:.0f} s, "
        detail += f"in {large.indexing_seconds:.0f} and {small.indexing_seconds:.0f} s by the clock"
        yield report(f"{what}: CPU to start and index", large.indexing_cpu / small.indexing_cpu, detail, at_most=11)
        slow, quick = in_turns(
            *(partial(Deployment.seconds_a_claim, deployment) for deployment in deployments), rounds=15
        )
        yield report(f"{what}: a claim", slow / quick, f"{1000 * slow:.0f} and {1000 * quick:.0f} ms", at_most=2)
        more = sum(peak_megabytes(large.pid))
        less = sum(peak_megabytes(small.pid))
        yield report(f"{what}: peak memory", more / less, f"{more:.0f} and {less:.0f} MB", at_most=1.3)

        claim = "The hoist Z1 is rated for 750 kg."
        minio.client("s3").put_object(Bucket="plant", Key=key_of(LARGE - 1), Body=claim.encode())
        seconds = seconds_for(large.wait_for, claim, "verified", "unconfirmed")
        yield report(f"a changed object among {LARGE:,}: seconds until noticed", seconds, "", at_most=RELIST_SECONDS)


if __name__ == "__main__":
    sys.exit(not all(list(main())))
