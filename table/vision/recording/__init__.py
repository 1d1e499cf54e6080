"""Keeping what the tracker saw and was told, so that a failure can be played again."""
