"""Running a command without the second that a new Python takes to start."""

from typer.testing import CliRunner

from table.cli.app import build_app


def invoke(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
