"""Bluetooth dice: what they say, and which of it counts as a roll."""
