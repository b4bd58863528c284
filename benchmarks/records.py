"""What a reliance check and a supersession cost beside 100,000 unrelated records, against 10,000.

usage: python -m benchmarks.records

Two embedded servers run side by side, with stand-ins for the models. The unrelated records are the same organization's.
"""

import sys
from contextlib import ExitStack
from functools import partial
from itertools import count

from benchmarks.rig import measuring
from benchmarks.rig.measuring import STAND_INS, UNLIMITED, in_turns, org_file, report, seconds_for, source, verify
from tests.stack.production import Installation

UNRELATED = "Invoices are due in 30 days."


def saying(revision):
    return f"The R5 chiller holds {revision} kg of refrigerant."


class Deployment:
    def __init__(self, site, records):
        self._api = site.create_org(org_file("plant", [source("terms", UNRELATED), source("manual-1", saying(1))]))
        site.serve()
        self._check = {"operation": "act", "verification": verify(self._api, UNRELATED)["id"]}
        self._api.post("/api/v1/reliance-checks", json=self._check)
        site.output("fill-records", "plant", records)
        self._revisions = count(1)

    def seconds_a_check(self):
        return 1 / measuring.requests_a_second(self._api, "/api/v1/reliance-checks", self._check, callers=1)

    def seconds_a_supersession(self):
        """From sending a new revision until the record that relied on the old one has its successor."""
        old = next(self._revisions)
        record = verify(self._api, saying(old))
        new = source(f"manual-{old + 1}", saying(old + 1), tier="Tier 1", supersedes=[f"manual-{old}"])

        def supersede():
            self._api.post("/api/v1/sources", json=new).raise_for_status()
            assert self._api.get(f"/api/v1/verifications/{record['id']}?wait=60").json()["grade"] == "contradicted"

        seconds = seconds_for(supersede)
        self._api.post(f"/api/v1/attestations/{record['attestation']['id']}/invalidate", json={"reason": "Done."})
        return seconds


def main():
    with ExitStack() as stack:
        deployments = [
            Deployment(stack.enter_context(Installation(UNLIMITED, STAND_INS)), size) for size in (100_000, 10_000)
        ]
        for what, measure in (
            ("reliance check", Deployment.seconds_a_check),
            ("supersession", Deployment.seconds_a_supersession),
        ):
            large, small = in_turns(*(partial(measure, deployment) for deployment in deployments), rounds=15)
            detail = f"{1000 * large:.1f} and {1000 * small:.1f} ms"
            yield report(f"a {what} beside 100,000 records, against 10,000", large / small, detail, at_most=1.3)


if __name__ == "__main__":
    sys.exit(not all(list(main())))
