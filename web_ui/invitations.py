"""The links that the terminal prints: one to watch, and one for each side."""

import io
import ipaddress
from collections.abc import Iterable, Iterator

import ifaddr
import segno

from web_ui.current import CurrentGame

_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def lan_addresses() -> list[str]:
    """This computer's addresses, the one most likely to be its home network's first."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = [ipaddress.ip_address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
    # Containers and virtual machines take 172.x, and VPNs 10.x or 100.x.
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def invitations(current: CurrentGame, port: int, lan: bool) -> Iterator[str]:
    return _invite(_links(current, lan), port, lan)


def hall_invitation(current: CurrentGame, port: int) -> Iterator[str]:
    return _invite([("To watch the hall", f"/?token={current.tokens.for_watching()}")], port, True)


def _invite(links: Iterable[tuple[str, str]], port: int, lan: bool) -> Iterator[str]:
    addresses = lan_addresses() if lan else []
    if lan and not addresses:
        yield "This computer is on no network, so phones cannot reach it. Join one and start again."
    site = f"http://{addresses[0] if addresses else '127.0.0.1'}:{port}"
    for label, path in links:
        yield f"{label}: {site}{path}"
        if addresses:
            yield _qr_code(site + path)
    if others := addresses[1:]:
        yield f"If a phone cannot connect, try {' or '.join(others)} in place of {addresses[0]}."


def _links(current: CurrentGame, lan: bool) -> Iterator[tuple[str, str]]:
    yield "To watch", "/spectator" + (f"?token={current.tokens.for_watching()}" if lan else "")
    view = current.live.view(offers=False)
    for side in view.sides:
        yield f"To play {side.id}", f"/player?token={current.tokens.for_side(view.game, side.id)}"


def _qr_code(link: str) -> str:
    text = io.StringIO()
    segno.make(link, error="L").terminal(text, compact=True, border=2)
    # The blocks are the code's light squares, whatever the terminal's own colours.
    return "".join(f"{_WHITE_ON_BLACK}{line}{_PLAIN}\n" for line in text.getvalue().splitlines())
