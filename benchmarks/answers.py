"""How many correct answers this checkout shows and how many wrong ones it stops, beside release 1.0.0.

usage: python -m benchmarks.answers [--sample N] [FOLDER]

Release 1.0.0 is taken from this repository's history, and runs on the packages that are installed now. Each release
serves its API on loopback, with its default settings and its real local models, and the two take turns on each answer.
An answer is shown if a reliance check allows it for `display`. The time is that of its verification. An answer's
earlier turns go only to this checkout, since 1.0.0 does not take them. Memory is the sum of the peaks of a server's
processes. The answers are a sample of N, which is the same in each run.

FOLDER has a folder for each field, with an org.yaml and an answers.jsonl. A row has a `response`, its `errors`, which
are empty if it is correct, and perhaps a `question` and a `history`.

Without FOLDER, the fields are those of training/data that are held out and whose documents are committed. Every second
answer has one line replaced by a false twin. They are model-written and model-labelled. The grader was not trained on
them, but its thresholds were set on them, which favours this checkout.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import yaml

from benchmarks.rig.measuring import UNLIMITED, completed, org_file, peak_megabytes, report
from tests.stack.production import REAL, ROOT, Installation
from training.dataset import HELD_OUT
from training.fields import DATA, TrainingAnswer, lay_out, read_answers

RELEASE_COMMIT = "994b6ab"
RELEASE_COMMAND = [sys.executable, "-P", "-m", "truthlock"]
"""Without -P, the packages in the working directory would be imported in the place of the release's."""
WARM_UP = "The first request loads the models."
DEFAULT_SAMPLE = 80
"""It keeps a run on two cores within about five minutes."""

Row = dict[str, Any]


@dataclass(frozen=True)
class Field:
    org_path: Path
    rows: list[Row]

    @property
    def slug(self) -> str:
        return yaml.safe_load(self.org_path.read_bytes())["org"]["slug"]


@dataclass(frozen=True)
class Outcome:
    is_correct: bool
    is_shown: bool
    is_refused: bool
    seconds: float


class Release:
    """A running server that has an organization for each field, and what it has made of the answers so far."""

    def __init__(self, site: Installation, fields: list[Field], *, takes_history: bool) -> None:
        self._context_names = ("question", "history") if takes_history else ("question",)
        self._clients: dict[Path, httpx.Client] = {}
        self.outcomes: list[Outcome] = []
        for field in fields:
            site.output("apply", field.org_path)
            key = site.output("keys", "create", "--org", field.slug, "--role", "application")
            self._clients[field.org_path] = site.client(key)
        self._server = site.serve()
        for client in self._clients.values():
            completed(client, WARM_UP)

    def peak_megabytes(self) -> float:
        return sum(peak_megabytes(self._server.pid))

    def send(self, field: Field, row: Row) -> None:
        client = self._clients[field.org_path]
        context = {name: row[name] for name in self._context_names if row.get(name)}
        started = time.perf_counter()
        record = completed(client, row["response"], **context)
        seconds = time.perf_counter() - started
        for claim in record["claims"]:
            assert claim["reason"] != "model_unavailable", claim["explanation"]  # It would count as stopped.
        asked = {"operation": "display", "verification": record["id"]}
        check = client.post("/api/v1/reliance-checks?wait=60", json=asked).raise_for_status().json()
        outcome = Outcome(
            is_correct=not row["errors"],
            is_shown=check["decision"] == "allow",
            is_refused=record["grade"] == "refused",
            seconds=seconds,
        )
        self.outcomes.append(outcome)

    @property
    def correct_shown(self) -> list[bool]:
        return [outcome.is_shown for outcome in self.outcomes if outcome.is_correct]

    @property
    def wrong_stopped(self) -> list[bool]:
        return [not outcome.is_shown for outcome in self.outcomes if not outcome.is_correct]

    @property
    def refused(self) -> int:
        return sum(outcome.is_refused for outcome in self.outcomes)

    @property
    def median_seconds(self) -> float:
        return statistics.median(outcome.seconds for outcome in self.outcomes)


def fields_in(folder: Path) -> Iterator[Field]:
    for path in sorted(folder.resolve().glob("*/answers.jsonl")):
        rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        yield Field(path.with_name("org.yaml"), rows)


def held_out_fields(scratch: Path) -> Iterator[Field]:
    for name in HELD_OUT:
        documents = sorted(DATA.resolve().glob(f"{name}/docs/*.md"))
        if not documents:  # They come from a Debian package.
            continue
        org_path = scratch / f"{name}.json"
        org_path.write_text(json.dumps(org_file(name, [source_for(path) for path in documents])))
        answers, _ = read_answers(name)
        chance = random.Random(name)
        rows = [row_for(answer) for answer in answers[::2]]
        rows += [wrong_row(answer, chance) for answer in answers[1::2]]
        yield Field(org_path, rows)


def source_for(document: Path) -> dict[str, str]:
    text = document.read_text(encoding="utf-8")
    title = text.lstrip("# ").partition("\n")[0]
    return {"id": document.stem, "title": title, "revision": "1", "effective": "2025-01-01", "text": text}


def row_for(answer: TrainingAnswer) -> Row:
    response, _ = lay_out(answer.lines)
    history = [{"role": role, "content": content} for role, content in answer.history]
    return {"response": response, "question": answer.question, "history": history, "errors": []}


def wrong_row(answer: TrainingAnswer, chance: random.Random) -> Row:
    """An answer that has no false twin stays correct."""
    twins = []
    for index, line in enumerate(answer.lines):
        twins += [(index, twin) for twin in line.twins]
    if not twins:
        return row_for(answer)
    index, twin = chance.choice(twins)
    return row_for(answer.with_twin(index, twin)) | {"errors": [twin.text]}


def sample(fields: list[Field], size: int) -> Iterator[Field]:
    """Yield the fields with `size` rows among them, drawn at random. A field with none is left out."""
    positions = []
    for field_index, field in enumerate(fields):
        positions += [(field_index, row_index) for row_index in range(len(field.rows))]
    drawn = set(random.Random(0).sample(positions, min(size, len(positions))))
    for field_index, field in enumerate(fields):
        rows = [row for row_index, row in enumerate(field.rows) if (field_index, row_index) in drawn]
        if rows:
            yield Field(field.org_path, rows)


def check_out_release(folder: Path) -> None:
    archive = subprocess.run(["git", "archive", RELEASE_COMMIT], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"This needs a clone whose history has commit {RELEASE_COMMIT}. Try: git fetch --unshallow")
    folder.mkdir()
    subprocess.run(["tar", "-xf", "-"], cwd=folder, input=archive.stdout, check=True)


def report_share(what: str, ours: list[bool], theirs: list[bool]) -> None:
    if not ours:
        return
    counts = f"{sum(ours)} and {sum(theirs)} of {len(ours)}"
    detail = f"{counts}: {statistics.mean(ours):.0%} and {statistics.mean(theirs):.0%}"
    ratio = sum(ours) / sum(theirs) if any(theirs) else float("nan")
    report(f"{what}, against 1.0.0", ratio, detail)


def compare(fields: list[Field], release_folder: Path) -> None:
    # 1.0.0 does not know the form in which an Installation lists its private hosts, and no answer needs one.
    release_environ = UNLIMITED | {"PYTHONPATH": str(release_folder), "TRUTHLOCK_ALLOWED_PRIVATE_HOSTS": ""}
    with ExitStack() as stack:
        our_site = stack.enter_context(Installation(UNLIMITED, REAL))
        their_site = stack.enter_context(Installation(release_environ, RELEASE_COMMAND))
        with ThreadPoolExecutor() as pool:  # Nothing is timed yet, so the two may start side by side.
            our_start = pool.submit(Release, our_site, fields, takes_history=True)
            their_start = pool.submit(Release, their_site, fields, takes_history=False)
        ours = our_start.result()
        theirs = their_start.result()
        for field in fields:
            print(f"{field.slug}: {len(field.rows)} answers", file=sys.stderr, flush=True)
            for row in field.rows:
                ours.send(field, row)
                theirs.send(field, row)
        our_memory = ours.peak_megabytes()
        their_memory = theirs.peak_megabytes()
    report_share("correct answers shown", ours.correct_shown, theirs.correct_shown)
    report_share("wrong answers stopped", ours.wrong_stopped, theirs.wrong_stopped)
    detail = f"{ours.median_seconds:.2f} and {theirs.median_seconds:.2f} s"
    report("median time for an answer, against 1.0.0", ours.median_seconds / theirs.median_seconds, detail)
    report("peak memory, against 1.0.0", our_memory / their_memory, f"{our_memory:.0f} and {their_memory:.0f} MB")
    print(f"Answers that were refused, and so count as stopped: {ours.refused} and {theirs.refused}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", metavar="FOLDER", help="labelled fields")
    parser.add_argument("--sample", type=int, default=DEFAULT_SAMPLE, metavar="N", help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.sample < 1:
        parser.error("--sample must be at least 1")
    with tempfile.TemporaryDirectory(prefix="truthlock-answers-") as scratch:
        fields = list(fields_in(arguments.folder) if arguments.folder else held_out_fields(Path(scratch)))
        if not any(field.rows for field in fields):
            parser.error(f"no folder in {arguments.folder} has an answers.jsonl with rows")
        fields = list(sample(fields, arguments.sample))
        release_folder = Path(scratch, "1.0.0")
        check_out_release(release_folder)
        compare(fields, release_folder)


if __name__ == "__main__":
    main()
