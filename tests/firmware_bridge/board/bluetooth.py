"""A radio as strict as the real one: borrowed buffers, a small MTU, no connecting mid-scan."""

import json

from machine import log

_air = open("air")  # noqa: PTH123, SIM115

START, NOTIFY, SUBSCRIPTION, WRITE, END = 10, 12, 14, 16, 17


class UUID:
    def __init__(self, value):
        self.value = value.value if isinstance(value, UUID) else value

    def __eq__(self, other):
        return isinstance(other, UUID) and self.value == other.value


class Radio:
    def __init__(self):
        self.dice, self.links, self.events = {}, {}, []
        self.scanning = False
        self.unread = ""

    def active(self, on):
        pass

    def config(self, *, mtu):
        self.mtu = mtu

    def irq(self, handler):
        self.handler = handler

    def interrupt(self):
        *lines, self.unread = (self.unread + _air.read(500)).split("\n")
        for line in lines:
            verb, address, detail = json.loads(line)
            getattr(self, "_" + verb)(bytes.fromhex(address.replace(":", "")), detail)
        for address, die in self.dice.items():
            if self.scanning and "link" not in die:
                self.events.append((5, 1, address, 0, -58, bytes.fromhex(die["advert"])))
                self.events.append((5, 1, address, 4, -58, bytes.fromhex(die["response"])))
        events, self.events = self.events, []
        for event in events:
            self._deliver(event[0], event[1:])

    def gap_scan(self, duration, interval=0, window=0, active=False):
        assert duration is None or active
        if self.scanning and duration is None:
            self.events.append((6,))
        self.scanning = duration is not None

    def gap_connect(self, address_type, address=None, duration=0):
        if self.scanning:
            raise OSError(16)
        assert address_type == 1
        die = self.dice[address]
        if die.pop("shy", False):
            self.events.append((8, 65535, 255, bytes(6)))
            return
        link = min(number for number in range(9) if number not in self.links)
        die.update({"link": link, "mtu": 23, "subscribed": False, "address": address})
        self.links[link] = die
        self.events.append((7, link, 1, address))

    def gap_disconnect(self, link):
        if link in self.links:
            die = self.links.pop(link)
            del die["link"]
            self.events.append((8, link, 1, die["address"]))
            log("hung up", die["address"].hex())

    def gattc_exchange_mtu(self, link):
        self.links[link]["mtu"] = self.mtu
        self.events.append((21, link, self.mtu))

    def gattc_discover_services(self, link):
        service = UUID(self.links[link]["gatt"][0])
        self.events += [
            (9, link, 1, 9, UUID(0x1800)),
            (9, link, START, END, service),
            (10, link, 0),
        ]

    def gattc_discover_characteristics(self, link, start, end):
        assert (start, end) == (START, END)
        _, notify, write = self.links[link]["gatt"]
        self.events.append((11, link, SUBSCRIPTION, NOTIFY, 0x10, UUID(notify)))
        self.events += [(11, link, END, WRITE, 0x0C, UUID(write)), (12, link, 0)]

    def gattc_discover_descriptors(self, link, start, end):
        for handle, uuid in ((NOTIFY + 1, 0x2901), (SUBSCRIPTION, 0x2902), (END, 0x2902)):
            if start < handle <= end:
                self.events.append((13, link, handle, UUID(uuid)))
        self.events.append((14, link, 0))

    def gattc_write(self, link, handle, data, mode):
        if link not in self.links:
            raise OSError(128)
        die = self.links[link]
        if handle == SUBSCRIPTION:
            die["subscribed"] = data == b"\x01\x00"
        else:
            assert handle == WRITE
            log("written", data.hex())
            if data.hex() in die["answers"]:
                self._notify(die["address"], die["answers"][data.hex()])
        if mode == 1:
            self.events.append((17, link, handle, 0))

    def _appear(self, address, die):
        self.dice[address] = die

    def _drop(self, address, _):
        self.gap_disconnect(self.dice[address]["link"])

    def _notify(self, address, digits):
        die = self.dice[address]
        if "link" in die and die["subscribed"]:
            self.events.append((18, die["link"], NOTIFY, bytes.fromhex(digits)[: die["mtu"] - 3]))

    def _deliver(self, event, data):
        lent = [memoryview(bytearray(part)) if isinstance(part, bytes) else part for part in data]
        self.handler(event, tuple(lent))
        for part in lent:
            if isinstance(part, memoryview):
                part[:] = bytes(len(part))
            elif isinstance(part, UUID):
                part.value = None


_radio = Radio()


def BLE():  # noqa: N802
    return _radio
