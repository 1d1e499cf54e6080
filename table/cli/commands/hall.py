"""`smart-table hall`: show every table of a club on one screen."""

from typing import Annotated

import typer

from table.cli.console import PLAYING, LanOption, NoBrowserOption, PortOption, say
from table.cli.serving.club import BROKER_HELP, BROKER_VARIABLE, AuthorityOption


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=PLAYING)(hall)


def hall(
    broker: Annotated[
        str, typer.Argument(metavar="[BROKER]", envvar=BROKER_VARIABLE, help=BROKER_HELP)
    ] = "localhost",
    broker_ca: AuthorityOption = None,
    http_port: PortOption = None,
    no_browser: NoBrowserOption = False,
    lan: LanOption = False,
) -> None:
    """Show every table of a club on one screen, and any one of them full screen.

    Tables join with `smart-table play --hall BROKER`. A broker's password is read from
    SMART_TABLE_BROKER_PASSWORD.
    """
    from table.cli.serving.hosting import serve, start_logging
    from table.exchange.mqtt.broker import find_broker
    from table.exchange.mqtt.hall import Hall
    from web_ui.invitations import hall_invitation
    from web_ui.routes.hall import hall_router
    from web_ui.server import Server

    tables = Hall(find_broker(broker, broker_ca), say)
    start_logging()
    with Server(http_port, lan, [hall_router(tables)]) as server, tables:
        for line in hall_invitation(server.current, server.port) if lan else ():
            say(line)
        serve(server, not no_browser)
