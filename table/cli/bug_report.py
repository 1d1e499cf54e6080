"""One text file to attach to a bug report, with nothing secret in it."""

import io
import re
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from table.game.storage.folders import log_file

MOST_LOG_BYTES = 500_000

_HIDDEN = "[hidden]"
_LABEL = r"""(?:token|password|passwd|pwd|secret|key|authorization|cookie)s?["']? *[=:] *"""
_SECRETS = (
    # A URL's user and password, which may itself hold an @, and its query.
    (re.compile(r"(?<=://)\S*@"), f"{_HIDDEN}@"),
    (re.compile(r"\?[\w.%-]+=\S*"), f"?{_HIDDEN}"),
    (re.compile(rf"({_LABEL}|bearer +|--password +).+", re.I), rf"\1{_HIDDEN}"),
    (re.compile(r"\b[0-9a-f]{20,}\b", re.I), _HIDDEN),
)


def bug_report(diagnostics: Sequence[str]) -> str:
    packages = sorted(f"{package.name} {package.version}" for package in distributions())
    sections = {"Checkup": diagnostics, "Packages": packages, "Log": _end_of(log_file())}
    lines = [line for name, body in sections.items() for line in (f"== {name} ==", *body, "")]
    return _without_secrets("\n".join(lines))


def _without_secrets(text: str) -> str:
    for secret, stand_in in _SECRETS:
        text = secret.sub(stand_in, text)
    home = Path.home()
    return text.replace(str(home), "~") if home.name else text


def _end_of(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            start = file.seek(max(0, file.seek(0, io.SEEK_END) - MOST_LOG_BYTES))
            lines = file.read(MOST_LOG_BYTES).decode(errors="replace").splitlines()
    except OSError as error:
        return [f"(not read: {error.strerror})"]
    # A line that was cut may have lost the word that marks its secret.
    return lines[1:] if start else lines
