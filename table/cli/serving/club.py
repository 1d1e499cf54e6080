"""The options with which a table tells other programs of its game. Both are off by default."""

import socket
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from table.board.errors import BadInput
from table.cli.console import say

if TYPE_CHECKING:
    from table.game.live_table import LiveTable

BROKER_VARIABLE = "SMART_TABLE_BROKER"
BROKER_HELP = "An MQTT broker: a host, or mqtts://user@host:port."

_PANEL = "At a club"

TuioOption = Annotated[
    str | None,
    typer.Option(
        "--tuio",
        metavar="ADDRESS",
        help="Send the pieces as TUIO 1.1, such as to localhost:3333.",
        rich_help_panel=_PANEL,
    ),
]
HallOption = Annotated[
    str | None,
    typer.Option(
        "--hall",
        metavar="BROKER",
        envvar=BROKER_VARIABLE,
        help=f"Show this game in a hall. {BROKER_HELP}",
        rich_help_panel=_PANEL,
    ),
]
TableNameOption = Annotated[
    str | None,
    typer.Option(
        "--table-name",
        metavar="NAME",
        envvar="SMART_TABLE_NAME",
        help="What the hall calls this table. By default, this computer's name.",
        rich_help_panel=_PANEL,
    ),
]
AuthorityOption = Annotated[
    Path | None,
    typer.Option(
        "--broker-ca",
        metavar="FILE",
        envvar="SMART_TABLE_BROKER_CA",
        help="The certificate that signed the broker's, if it is the club's own.",
        rich_help_panel=_PANEL,
    ),
]


class ClubOptions:
    """The TUIO and hall options. They are checked before a game begins, and never saved."""

    def __init__(
        self, tuio: str | None, hall: str | None, name: str | None, authority: Path | None
    ) -> None:
        from table.exchange.mqtt.broker import find_broker, is_table_name
        from table.exchange.tuio import find_client

        self._client = None if tuio is None else find_client(tuio)
        self._broker = find_broker(hall, authority) if hall else None
        self._name = None if name is None else unicodedata.normalize("NFC", name).strip()
        if self._name is not None and not is_table_name(self._name):
            raise BadInput("--table-name: give one line of text, of up to 120 letters")

    @contextmanager
    def publishing(self, live: "LiveTable", port: int) -> Iterator[None]:
        """`port` is the pages', which tells two tables on one computer apart."""
        from table.exchange.mqtt.publisher import HallPublisher
        from table.exchange.tuio import TuioPublisher
        from web_ui.server import DEFAULT_PORT

        with ExitStack() as stack:
            if self._client:
                say("Sending TUIO to {}:{}.".format(*self._client))
                stack.enter_context(TuioPublisher(live, self._client))
            if self._broker:
                own = socket.gethostname().partition(".")[0] + f" {port}" * (port != DEFAULT_PORT)
                say(f'The hall knows this table as "{self._name or own}".')
                stack.enter_context(HallPublisher(live, self._broker, self._name or own, say))
            yield
