"""The production stack's speed and memory, each as a ratio within one run.

usage: python -m benchmarks.production [MEASURE...]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from itertools import count

import psycopg

from benchmarks.rig import measuring
from benchmarks.rig.measuring import REAL, STAND_INS, UNLIMITED, in_turns, org_file, report, seconds_for, source, verify
from tests.doubles import Server
from tests.stack.production import Installation, Services

MANUAL = source("manual", (files("truthlock") / "starters/field-service/manual-4.md").read_text())
_CLAIMS = (
    "The CH-200 chiller holds {} kg of refrigerant.",
    "Replace the filter drier every {} months.",
    "The high-pressure switch opens at {} bar.",
    "Tighten the compressor bolts to {} Nm.",
    "The condenser coil is cleaned every {} days.",
)
_numbers = count(1)


def answer(claims):
    """Return a new answer each time, so that no cache helps."""
    return " ".join(_CLAIMS[index % len(_CLAIMS)].format(next(_numbers)) for index in range(claims))


def started(services, command, *worker_options):
    site = Installation(services.new_environ() | UNLIMITED, command)
    site.api = site.create_org(org_file("plant", [MANUAL]))
    site.worker = site.work(*(worker_options or ("--processes", 1)))
    site.serve()
    return site


def reliance(services):
    with started(services, STAND_INS) as site:
        check = {"operation": "act", "verification": verify(site.api, answer(5))["id"]}
        rate = partial(measuring.requests_a_second, site.api)
        ours, bare = in_turns(
            partial(rate, "/api/v1/reliance-checks", check), partial(rate, "/bare", {"slug": "plant"}), rounds=7
        )
    detail = f"{ours:.0f} and {bare:.0f} a second"
    yield report("reliance checks, against a bare view with one query", ours / bare, detail, at_least=0.5)


def overhead(services):
    with started(services, REAL) as site:
        clock = site.home / "model-seconds"
        ratios = []
        for _ in range(12):
            clock.write_text("")
            whole = seconds_for(verify, site.api, answer(5))
            ratios.append((whole / measuring.seconds_covered(clock.read_text()), whole))
    ratio, whole = sorted(ratios[3:])[4]
    yield report("five claims, against the model time inside", ratio, f"{whole:.2f} s in all", at_most=1.15)


def workers(services):
    from tests.claims.llm.providers import Model, literal_verdict

    def slowly(asked):
        time.sleep(1)
        return literal_verdict(asked)

    def rate(site, client, processes):
        def batch(size):
            with ThreadPoolExecutor(16) as pool:
                list(pool.map(lambda _: verify(client, answer(1)), range(size)))

        worker = site.work("--processes", processes)
        batch(2 * processes)
        seconds = seconds_for(batch, 12 * processes)
        worker.stop()
        return 12 * processes / seconds

    with Server() as server, Installation(services.new_environ() | {"MODEL_KEY": "unused"}, STAND_INS) as site:
        agents = {"presets": {"slow": Model("openai", server, slowly).preset()}, "graders": [{"preset": "slow"}]}
        client = site.create_org(org_file("plant", [MANUAL], agents=agents))
        site.serve()
        one = rate(site, client, 1)
        four = rate(site, client, 4)
    detail = f"{four:.2f} and {one:.2f} verifications a second"
    yield report("four workers against one, with an LLM that takes 1 s", four / one, detail, at_least=3)


def seconds_a_claim(client):
    return seconds_for(verify, client, answer(5)) / 5


def passages(services):
    with started(services, REAL) as site:
        clients = []
        for size in (100_000, 10_000):
            clients.append(site.create_org(org_file(f"of-{size}", [MANUAL])))
            site.output("fill-passages", f"of-{size}", size)
        large, small = in_turns(*(partial(seconds_a_claim, client) for client in clients), rounds=7)
    detail = f"{1000 * large:.0f} and {1000 * small:.0f} ms"
    yield report("time a claim at 100,000 passages, against 10,000", large / small, detail, at_most=1.5)


def length(services):
    with started(services, REAL) as site:
        (short,) = in_turns(lambda: seconds_for(verify, site.api, answer(10)), rounds=3)
        before = max(measuring.peak_megabytes(site.worker.pid))
        (long,) = in_turns(lambda: seconds_for(verify, site.api, answer(100)), rounds=1)
        after = max(measuring.peak_megabytes(site.worker.pid))
    yield report("time for 100 claims, against 10", long / short, f"{long:.1f} and {short:.1f} s", at_most=11)
    yield report("a worker's peak memory for the same", after / before, f"{after:.0f} and {before:.0f} MB", at_most=1.5)


def memory(services):
    with Installation(command=REAL) as site:
        client = site.create_org(org_file("plant", [MANUAL]))
        web = site.serve()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: verify(client, answer(5)), range(8)))
        peak = sum(measuring.peak_megabytes(web.pid)) / 1000
    yield report("peak memory of embedded `truthlock serve`, in GB", peak, "all its processes", at_most=1.5)


def storage(services):
    with started(services, STAND_INS) as site, psycopg.connect(site.environ["TRUTHLOCK_DATABASE_URL"]) as database:
        sizes = []
        for records in (20, 200):
            for _ in range(records):
                verify(site.api, answer(5))
            sizes += database.execute("SELECT pg_database_size(current_database())").fetchone()
    yield report("kB in PostgreSQL for a record of five claims", (sizes[1] - sizes[0]) / 200_000, "before any vacuum")


MEASURES = {measure.__name__: measure for measure in (reliance, overhead, workers, passages, length, memory, storage)}

if __name__ == "__main__":
    with Services(durable=True) as running:
        held = [holds for name in sys.argv[1:] or MEASURES for holds in MEASURES[name](running)]
    sys.exit(not all(held))
