"""How many of the dice in real photographs are read right. Exits 1 if a figure has got worse.

uv run python benchmarks/pips.py ../shared/real
"""

import argparse
import json
import math
import sys
from collections import Counter
from pathlib import Path

from table.vision.dice import read_dice
from table.vision.sources import read_picture

STATED = {"dice-close": (100, 40, 0), "dice-tray": (84, 99, 1), "dice-colour": (76, 67, 4)}
"""As in docs/measurements.md: the score in per cent, sure readings, and sure but wrong ones."""


def count(folder: Path) -> Counter[str]:
    """A reading belongs to the nearest unclaimed die whose box it is in, or else is extra."""
    tally: Counter[str] = Counter()
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        left = list(expected["dice"])
        tally["dice"] += len(left)
        for die in read_dice(read_picture(folder / name)):
            true = min(left, key=lambda true: math.dist(true["at"], die.at), default=None)
            if true and math.dist(true["at"], die.at) < max(true["box"]) / 2:
                left.remove(true)
                verdict = "right" if die.value == true["value"] else "wrong"
            else:
                verdict = "extra"
            tally[verdict] += 1
            tally["sure"] += die.sure
            tally["sure but not right"] += die.sure and verdict != "right"
        tally["missed"] += len(left)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("real", type=Path, nargs="?", default=Path("../shared/real"))
    real = parser.parse_args().real
    passed = True
    for name, (floor, least_sure, most_wrong) in STATED.items():
        tally = count(real / name)
        share = tally["right"] / (tally["dice"] + tally["extra"])
        details = ", ".join(f"{number} {what}" for what, number in sorted(tally.items()))
        print(f"{name}: {share:.1%} (floor {floor}%); {details}")
        passed &= round(100 * share) >= floor
        passed &= tally["sure"] >= least_sure and tally["sure but not right"] <= most_wrong
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
