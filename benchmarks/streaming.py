"""How soon a stream's first sentence is released, against the time to grade that sentence alone.

usage: python -m benchmarks.streaming

The clock starts when the sentence has been written. Each round has a sentence of its own, so that no cache helps.
"""

import sys
import time
from itertools import count

from truthlock_client import TruthLock

from benchmarks.rig.measuring import in_turns, org_file, report, seconds_for, source
from tests.stack.production import REAL, Installation

ROUNDS = 15
SENTENCES = [f"The tank of the K{number} boiler holds {20 + number} litres." for number in range(10, 10 + 4 * ROUNDS)]


def main() -> bool:
    with Installation(command=REAL) as site:
        site.serve()
        http = site.create_org(org_file("boilers", [source("manual", "\n\n".join(SENTENCES))]))
        client = TruthLock(str(http.base_url), http.headers["Authorization"].split()[1])
        numbers = count()

        def first_release() -> float:
            first = SENTENCES[next(numbers)]
            started = time.perf_counter()
            released = next(iter(client.stream(f"{word} " for word in f"{first} {SENTENCES[-1]}".split())))
            assert released == first, released
            return time.perf_counter() - started

        streamed, alone = in_turns(
            first_release, lambda: seconds_for(client.verify, SENTENCES[next(numbers)]), rounds=ROUNDS
        )
    detail = f"{1000 * streamed:.0f} and {1000 * alone:.0f} ms"
    return report("a stream's first sentence, against grading it alone", streamed / alone, detail, at_most=1.5)


if __name__ == "__main__":
    sys.exit(not main())
