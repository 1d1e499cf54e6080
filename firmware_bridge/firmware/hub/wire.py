"""The hub protocol's framing, for both ends: `@word word ...*checksum`, one message a line."""

from binascii import crc32

VERSION = 1
LONGEST_LINE = 400
NOTHING = "-"
"""Stands for a word that would be empty."""


def checksum(data: bytes | bytearray) -> str:
    return f"{crc32(data):08x}"


def pack(*words: object) -> bytes:
    body = " ".join(str(word) for word in words).encode()
    return b"@" + body + b"*" + checksum(body).encode() + b"\n"


def unpack(line: bytes) -> list[str]:
    """A message's words, whatever noise comes before it. No words, if it is damaged."""
    start = line.rfind(b"@")
    body, _, check = line[start + 1 :].strip().rpartition(b"*")
    if start < 0 or check != checksum(body).encode():
        return []
    try:
        return body.decode().split()
    except UnicodeError:
        return []
