"""The squad duel on a grid, and its solo opponent."""
