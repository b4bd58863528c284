"""Times the whole pipeline on WiCE against the usual way: its base model, under transformers, on every chunk.

usage: python benchmarks/wice_speed.py WICE_JSONL [--rows 40] [--command PATH_TO_TRUTHLOCK]

Run it from an environment of its own with torch, transformers and httpx; TruthLock needs neither of the first two.
The two take turns on each row, so that other load on the machine slows both alike. The rows are among those that the
adapter is not trained on, and half of them are supported.
"""

import argparse
import json
import os
import random
import runpy
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import fmean
from typing import Any

import httpx

LABELS_FILE = Path(__file__).parent.parent / "grading" / "local" / "labels.py"
"""It names the base model. It is read by its path, since TruthLock is not installed in this environment."""
REPORTED_ROWS = 150
CHUNK_TOKENS = 300
LEAST_RATIO = 5
ORGANIZATION = {
    "org": {"slug": "wice", "name": "WiCE"},
    "hierarchy": {
        "rules": {"on_undated_source": "allow"},
        "thresholds": "balanced",
        "request_documents": {"max_grade": "verified"},
        "tiers": [],
    },
}

Row = dict[str, Any]
Checker = Callable[[Row], bool]


def every_chunk() -> Checker:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name, revision = runpy.run_path(str(LABELS_FILE))["BASE_MODEL"].split("@")
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    # The weights are stored in half precision, which is far slower on a CPU.
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32).eval()

    def entailment(chunk: list[int], claim: str) -> float:
        with torch.inference_mode():
            logits = model(**tokenizer(tokenizer.decode(chunk), claim, return_tensors="pt")).logits
        return float(logits.softmax(-1)[0, model.config.label2id["entailment"]])

    def check(row: Row) -> bool:
        ids = tokenizer.encode("\n".join(document["text"] for document in row["documents"]), add_special_tokens=False)
        return (
            max(entailment(ids[at : at + CHUNK_TOKENS], row["claim"]) for at in range(0, len(ids), CHUNK_TOKENS)) > 0.5
        )

    return check


@contextmanager
def pipeline(command: str) -> Iterator[Checker]:
    """Each check is one request to a real server, which reads, searches, grades, resolves and signs."""
    with tempfile.TemporaryDirectory() as scratch, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        env = os.environ | {"TRUTHLOCK_HOME": f"{scratch}/home"}
        file = Path(scratch, "org.json")
        file.write_text(json.dumps(ORGANIZATION))
        subprocess.run([command, "apply", file], env=env, check=True, stdout=subprocess.DEVNULL)
        key = subprocess.check_output([command, "keys", "create", "--org", "wice", "--role", "application"], env=env)
        headers = {"Authorization": f"Bearer {key.decode().strip()}"}
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120, trust_env=False)

        def check(row: Row) -> bool:
            body = {"response": row["claim"], "claims": [row["claim"]], "documents": row["documents"]}
            record = client.post("/api/v1/verifications?wait=60", json=body).raise_for_status().json()
            return record["claims"][0]["grade"] in ("verified", "supported")

        with (
            client,
            subprocess.Popen([command, "serve", "--port", str(port)], env=env, stdout=subprocess.DEVNULL) as server,
        ):
            try:
                while not is_up(client):
                    if server.poll() is not None:
                        sys.exit("The server did not start.")
                    time.sleep(0.5)
                yield check
            finally:
                server.terminate()


def is_up(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/health").is_success
    return False


def rows_of(path: Path, count: int) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        rows = random.Random(0).sample([json.loads(line) for line in lines], REPORTED_ROWS)
    supported = [row for row in rows if row["label"] == "supported"]
    unsupported = [row for row in rows if row["label"] != "supported"]
    kinds = (supported, unsupported)
    return [row for pair in zip(*kinds, strict=False) for row in pair][:count]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--rows", type=int, default=40)
    parser.add_argument("--command", default="truthlock")
    args = parser.parse_args()
    rows = rows_of(args.set, args.rows)
    with pipeline(args.command) as ours:
        checkers = (ours, every_chunk())
        seconds = [0.0, 0.0]
        right = [list[bool](), list[bool]()]
        for check in checkers:
            check({"claim": "The model is loaded.", "documents": [{"text": "The model is loaded."}]})
        for row in rows:
            for side, check in enumerate(checkers):
                started = time.perf_counter()
                right[side].append(check(row) == (row["label"] == "supported"))
                seconds[side] += time.perf_counter() - started
    for side, name in enumerate(("TruthLock", "transformers, every chunk")):
        print(f"{name:26}{seconds[side] / len(rows):7.2f} s a claim{fmean(right[side]):8.1%} right")
    print(f"{len(rows)} claims: {seconds[1] / seconds[0]:.1f} times as fast")
    return int(seconds[1] < LEAST_RATIO * seconds[0] or sum(right[0]) < sum(right[1]))


if __name__ == "__main__":
    sys.exit(main())
