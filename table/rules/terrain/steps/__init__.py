"""The steps of the terrain rules. A game takes them as they are, or wraps them in its own."""
