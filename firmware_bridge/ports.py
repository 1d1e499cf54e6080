"""Opening serial ports, finding one that was renamed, and saying why one will not open."""

import errno
import sys

import serial
from serial.tools import list_ports

if sys.platform == "win32":
    PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)

_READ_TIMEOUT = 0.1
# A USB id names a chip, not what it is part of, so these are only hints.
_CHIPS: dict[tuple[int | None, int | None], str] = {
    (0x303A, 0x4001): "an ESP32 with MicroPython, such as the hub",
    (0x303A, 0x1001): "an ESP32 with no MicroPython running, such as WLED or a new board",
}


class PortError(Exception):
    """A port will not open. The message says how to fix that."""


class Port:
    """A pyserial name or URL. Once opened, it follows its USB device to any new name."""

    def __init__(self, name: str, baud: int = 115_200) -> None:
        self.name = name
        self.baud = baud
        self._device: tuple[object, ...] | None = None

    def open(self, write_timeout: float) -> serial.Serial:
        plugged = {} if "://" in self.name else _usb_devices()
        name = self.name
        if self._device and plugged.get(name) != self._device:
            # Whatever has the old name now is somebody else's device, and opening may reset it.
            name = next((new for new, device in plugged.items() if device == self._device), "")
            if not name:
                raise PortError("it is unplugged; plug it in again")
        try:
            opened = serial.serial_for_url(
                name, self.baud, timeout=_READ_TIMEOUT, write_timeout=write_timeout, exclusive=True
            )
        except (*PORT_ERRORS, ValueError) as error:
            raise PortError(_explain(error)) from error
        self._device = plugged.get(name)
        return opened


def list_serial_ports() -> list[tuple[str, str]]:
    """Each port's name and a description. None is opened."""
    described = []
    for port in sorted(list_ports.comports()):
        what = _CHIPS.get((port.vid, port.pid), port.description)
        usb = f" (USB {port.vid:04X}:{port.pid:04X})" if port.vid and port.pid else ""
        described.append((port.device, ("built in" if what == "n/a" else what) + usb))
    return described


def _usb_devices() -> dict[str, tuple[object, ...]]:
    """What tells each USB port's device apart. A chip with no serial number has its socket."""
    return {
        port.device: (port.vid, port.pid, port.serial_number or port.location)
        for port in list_ports.comports()
        if port.vid is not None
    }


def _explain(error: Exception) -> str:
    code, text = getattr(error, "errno", None), str(error)
    # On Windows pyserial keeps only the text of the error, and "denied" there means "in use".
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        return "another program has this port; close it (a serial monitor, or another game)"
    if code == errno.EACCES:
        return "you may not use this port; run `sudo usermod -aG dialout $USER` and log in again"
    if code == errno.ENOENT or "FileNotFoundError" in text:
        return "there is no such port; plug the device in, or see the ports in `smart-table doctor`"
    return f"it will not open ({text}); check its name against `smart-table doctor`"
