"""Lens, camera pose, printed sheets and LED mapping. Knows nothing of the game."""
