"""Sound input with a few things wrong in it, which gets much deeper than random bytes do."""

import copy
import os
import random
from contextlib import contextmanager, suppress

import pytest

from table.board.errors import BadInput

LONGER = int(os.environ.get("FUZZ", "1"))
"""How many times more seeds to try than the tests do by themselves."""
TIMEOUT = pytest.mark.timeout(1200 * LONGER)

ODD = [
    *(0, -1, 1, 2, 3, 100, 1000, 10**6, -(10**6), 10**30, 1e-9, 0.5, -0.0, 99_999.0, 1e308),
    *(float("nan"), float("inf"), True, False, "", " ", "0in", "1e3", "弓兵", "a\x00b", "x" * 300),
    *([], [[]], [0], [0, 0], [-1, -1], [10**5, 10**5], [[0, 0], [0, 0]], ["", ""], {}, {"": {}}),
]


@contextmanager
def at_worst_a_message(about):
    try:
        with suppress(BadInput):
            yield
    except Exception as error:
        error.add_note(f"The input was: {about!r}")
        raise


def seeds(count):
    return (random.Random(seed) for seed in range(count * LONGER))


def _slots(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _slots(value[key])


def mutated(data, chance, others=()):
    """A copy of `data` with one to three changes. `others` lend their keys and values."""
    data = copy.deepcopy(data)
    lent = [slot for other in (data, *others) for slot in _slots(other)]
    lent = [(key, copy.deepcopy(holder[key])) for holder, key in chance.choices(lent, k=60)]
    for _ in range(chance.randint(1, 3)):
        if not (slots := list(_slots(data))):
            break
        holder, key = chance.choice(slots)
        old = holder[key]
        other_key, other = lent.pop()
        alike = [value for _, value in lent if type(value) is type(old)]
        match chance.randrange(6):
            case 0:
                del holder[key]
            case 1 if isinstance(holder, list):
                holder.insert(key, copy.deepcopy(old))
            case 1:
                holder[str(other_key)] = other
            case 2 if type(old) in (int, float):
                holder[key] = old * chance.choice([-1, 0, 2, 10, 100]) + chance.choice([-1, 0, 1])
            case 3 | 4 if alike:
                holder[key] = copy.deepcopy(chance.choice(alike))
            case _:
                holder[key] = copy.deepcopy(chance.choice(ODD))
    return data


def damaged(data, chance):
    """Bytes with a few of them changed, dropped or repeated."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        span = slice(start, start + chance.choice([1, 1, 2, 8, 200]))
        noise = chance.randbytes(len(data[span]))
        data[span] = chance.choice(
            [b"", noise, data[span] * 2, chance.choice(b"[]{}\"'=.\n\\").to_bytes()]
        )
    return bytes(data)
