"""Random damage to a JSON document, as a stranger might send it to a checker."""

import copy
import json

from truthlock.proofs.canonical import canonical

ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 0.5, 2**53 - 1, 2**64, 1e308, [], {}, [[]], [None], {"": {}}),
    *("", " ", "\0", "\n", "é", "\ud800", "0" * 64, "A" * 5_000, "AAAA", "[]", "off", "pending", "checkpoint", "stub:"),
    json.loads("[" * 99 + "]" * 99),
]


def damaged(document, random):
    """Return its bytes after one to three changes to its values, or one to the bytes themselves."""
    if random.random() < 0.15:
        return _edited(json.dumps(document), random).encode()
    twin = copy.deepcopy(document)
    for _ in range(random.choice([1, 1, 2, 3])):
        if places := list(_places(twin)):
            _change(*random.choice(places), places, random)
    return json.dumps(twin).encode()


def is_same(data, document):
    return canonical(json.loads(data)) == canonical(document)


def _places(value):
    for step in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, step
        yield from _places(value[step])


def _change(holder, step, places, random):
    value = holder[step]
    kind = random.randrange(6)
    if kind == 0:
        del holder[step]
    elif kind == 1:
        other, its_step = random.choice(places)
        holder[step] = copy.deepcopy(other[its_step])
    elif kind == 2 and isinstance(holder, list):
        holder.insert(step, copy.deepcopy(value))
    elif kind == 2:
        holder[random.choice(["added", "type", "anchors", "envelope"])] = copy.deepcopy(random.choice(ODD_VALUES))
    elif kind < 5 and isinstance(value, str):
        holder[step] = _edited(value, random)
    else:
        holder[step] = copy.deepcopy(random.choice(ODD_VALUES))


def _edited(text, random):
    start = random.choice([random.randint(0, len(text)), max(0, len(text) - 1), len(text)])
    return text[:start] + random.choice(["", *'0aA=+ \n\r"[{—']) + text[start + random.randint(0, 2) :]
