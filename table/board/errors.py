"""The error for input that a player can fix."""


class BadInput(ValueError):
    """Something a player typed or saved is wrong. The message says where, and how to fix it."""
