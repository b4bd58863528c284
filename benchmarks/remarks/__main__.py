"""The misses and false alarms of the remarks on missing warnings and on relevance.

usage: python -m benchmarks.remarks [CASES]    by default, held_out.toml

Each procedure's source is sent with its answer, and graded by the real models. A remark is made only on a claim that
passes, so relevance is measured alone: these answers have no source.
"""

import sys
import tomllib
from pathlib import Path

from benchmarks.rig.measuring import org_file, report, verify
from claims.extraction.base import Answer, Turn
from connectors.inference.embedder import LocalEmbedder
from grading.remarks.relevance import is_off_topic
from tests.stack.production import REAL, Installation


def rate(what: str, faults: list[bool]) -> None:
    report(f"{what}, in percent", 100 * sum(faults) / len(faults), f"{sum(faults)} of {len(faults)}")


def warnings(cases: list[dict]) -> None:
    organization = org_file("works")
    organization["hierarchy"]["request_documents"] = {"assume_current": True}
    with Installation(command=REAL) as site:
        site.serve()
        client = site.create_org(organization)

        def is_remarked(case: dict, answer: str) -> bool:
            record = verify(client, answer, question=case["question"], documents=[{"text": case["source"]}])
            return any(remark["kind"] == "missing_warning" for claim in record["claims"] for remark in claim["remarks"])

        rate("warnings: false alarms", [is_remarked(case, case["complete"]) for case in cases])
        rate("warnings: misses", [not is_remarked(case, case["lacking"]) for case in cases if "lacking" in case])


def relevance(cases: list[dict]) -> None:
    embedder = LocalEmbedder()

    def is_remarked(case: dict, answer: str) -> bool:
        history = tuple(Turn(*turn) for turn in case.get("history", ()))
        return is_off_topic(Answer(answer, case["question"], history), embedder)

    rate("relevance: false alarms", [is_remarked(case, case["fitting"]) for case in cases])
    for kind in ("other_topic", "same_topic"):
        own = [case for case in cases if case["kind"] == kind]
        rate(f"relevance: misses, {kind}", [not is_remarked(case, case["unfitting"]) for case in own])


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("held_out.toml")
    labelled = tomllib.loads(path.read_text(encoding="utf-8"))
    warnings(labelled["procedure"])
    relevance(labelled["question"])
