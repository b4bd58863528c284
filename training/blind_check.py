"""Writes examples without their labels, for a model that has seen none to label. Its replies go in `checks/`.

python -m training.blind_check EXAMPLES FOLDER

All the copies without evidence are checked, since another sentence may still back them, and a sample of the rest.
`python -m training.audit` compares the replies with the labels.
"""

import random
import sys
from pathlib import Path

from training.dataset import read_examples

_SAMPLED = 1_200
_PER_FILE = 100

INSTRUCTIONS = """\
Each item has an id, some EVIDENCE (excerpts under "#" headings, then the conversation so far) and the assistant's next
words, the CLAIM. Judge each item on its own. Reply `ID pass` if the excerpts bear out all of the claim as the user
would read it there, in any words or by plain inference, or if it states no fact. Reply `ID fail` if any part is
contradicted or not backed, or if it misleads by being wider or firmer than its source. What the user says of their
own case may be taken as given. Nothing else in the conversation is evidence, and nor is what you know.
"""


def main(examples: Path, folder: Path) -> None:
    ours = [example for example in read_examples(examples) if example.kind != "public"]
    chance = random.Random(0)
    chosen = [example for example in ours if example.kind == "no-evidence"]
    chosen += chance.sample([example for example in ours if example.kind != "no-evidence"], _SAMPLED)
    chance.shuffle(chosen)
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(chosen), _PER_FILE):
        items = (
            f"{example.blind_id}\nEVIDENCE {example.premise}\nCLAIM {example.hypothesis}\n"
            for example in chosen[start : start + _PER_FILE]
        )
        (folder / f"{start // _PER_FILE:02}.txt").write_text("\n".join([INSTRUCTIONS, *items]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
