"""The hub: LEDs and a relay for Bluetooth dice, on one serial port.

This is MicroPython, which has no `typing`, so annotations that need it are in quotes. `wire` and
`core` run on the computer as well.
"""
