"""A table's dice and lights: whose each die is, where each LED is, and what colour it shows."""
