"""What loading a PDF of 1,000 pages costs, against one of 100.

usage: python -m benchmarks.loading

Each is loaded once, by `truthlock apply`, into a fresh embedded installation with the real embedder. No two sentences
or rows are alike, so that no cache helps. A PDF of one page goes first: it fetches the model if need be, and is then
loaded again to show how much of each figure is the cost of starting.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from benchmarks.rig.measuring import org_file, report, source
from tests.stack.production import REAL, Installation

SMALL = 100
LARGE = 1_000
TIME_RATIO = 11
MEMORY_RATIO = 2

PARAGRAPHS_A_PAGE = 3
ROWS_A_TABLE = 6
PARTS = ("pump", "valve", "boiler", "fan", "filter", "chiller", "gearbox", "conveyor", "burner", "mixer", "hoist")
SITES = ("quay", "mill", "depot", "foundry", "dairy", "kiln house", "pressroom", "yard", "cellar", "workshop")
FACTS = (
    "The {part} {name} in the {site} is inspected every {figure} days by the crew on duty.",
    "A fitter drains {figure} litres from {part} {name} before it leaves the {site}.",
    "If {part} {name} runs for more than {figure} hours, the {site} must order a replacement.",
    "The {site} keeps {figure} spare seals for {part} {name}, which are counted each spring.",
    "Nobody may lift {part} {name} in the {site} without a sling that is rated for {figure} kg.",
)
STYLES = getSampleStyleSheet()


def page_of(number: int) -> Iterator[Flowable]:
    """A heading, prose and a table. The tables have lines on every other page, since the reader has a way for each."""
    chance = random.Random(number)
    yield Paragraph(f"Station {number}: the {chance.choice(SITES)} and its {chance.choice(PARTS)}", STYLES["Heading1"])
    for paragraph in range(PARAGRAPHS_A_PAGE):
        sentences = (
            fact.format(
                part=chance.choice(PARTS),
                name=f"P{number}-{paragraph}{at}",
                site=chance.choice(SITES),
                figure=chance.randrange(2, 900),
            )
            for at, fact in enumerate(chance.sample(FACTS, len(FACTS)))
        )
        yield Paragraph(" ".join(sentences), STYLES["BodyText"])
    rows = [
        [f"T{number}-{at}", chance.choice(PARTS), str(chance.randrange(5, 900)), f"{chance.uniform(1, 40):.1f}"]
        for at in range(ROWS_A_TABLE)
    ]
    lines = [("GRID", (0, 0), (-1, -1), 0.5, "black")] if number % 2 else []
    style = [("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold"), *lines]
    yield Table([["Unit", "Kind", "Mass (kg)", "Pressure (bar)"], *rows], colWidths=100, style=style, spaceBefore=18)
    yield PageBreak()


def write_manual(path: Path, pages: int) -> None:
    SimpleDocTemplate(str(path)).build([part for number in range(1, pages + 1) for part in page_of(number)])


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of_loading(pages: int) -> Cost:
    with Installation(command=REAL) as site:
        write_manual(site.home / "manual.pdf", pages)
        manual = source("manual", None, file="manual.pdf")
        del manual["text"]
        org = site.home / "org.json"
        log = site.home / "apply.log"
        org.write_text(json.dumps(org_file("plant", [manual])))
        with log.open("wb") as out:
            started = time.perf_counter()
            process = subprocess.Popen([*REAL, "apply", org], env=os.environ | site.environ, stdout=out, stderr=out)
            _, status, usage = os.wait4(process.pid, 0)  # Once it has ended, /proc no longer has its peak.
            seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, log.read_text()
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def main() -> Iterator[bool]:
    cost_of_loading(1)
    costs = {}
    for pages in (1, SMALL, LARGE):
        cost = cost_of_loading(pages)
        costs[pages] = cost
        print(
            f"{pages:5,} pp: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, {cost.megabytes:.0f} MB", flush=True
        )
    start, small, large = costs.values()
    what = f"loading {LARGE:,} pages, against {SMALL}"
    detail = f"{large.seconds:.1f} and {small.seconds:.1f} s"
    yield report(f"{what}: time", large.seconds / small.seconds, detail, at_most=TIME_RATIO)
    beyond = (large.cpu_seconds - start.cpu_seconds) / (small.cpu_seconds - start.cpu_seconds)
    yield report(f"{what}: CPU time after starting", beyond, f"starting takes {start.cpu_seconds:.1f} s")
    detail = f"{large.megabytes:.0f} and {small.megabytes:.0f} MB"
    yield report(f"{what}: peak memory", large.megabytes / small.megabytes, detail, at_most=MEMORY_RATIO)


if __name__ == "__main__":
    sys.exit(not all(list(main())))
