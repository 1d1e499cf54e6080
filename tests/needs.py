"""What some tests need beyond the Python packages.

Without a program a test skips, but fails in CI, which installs them all. Without the shared data it
always skips, because a clone does not come with that.
"""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def missing(reason):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"CI must not skip this: {reason}", pytrace=False)
    pytest.skip(reason)


def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the shared data in ../shared")
    return folder


def program(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if found := shutil.which(name):
            return found
    return missing(f"needs {names[0]} on the PATH")


def posix():
    if os.name != "posix":
        missing("needs ptys and signals")
