"""Running `smart-table` as a player does."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "table.cli"]


def run(*arguments, timeout=240, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        check=False,
        **options,
    )


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_refused(result, *words):
    """Bad input: exit 2 and one message holding all the `words`."""
    assert result.returncode == 2, result.stderr
    assert "Traceback" not in result.stderr
    for word in words:
        assert str(word) in result.stderr
