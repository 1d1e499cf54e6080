"""The error that a player can mend."""


class BadInput(ValueError):
    """Something a player typed or saved is wrong. The message names the place and the mend."""
