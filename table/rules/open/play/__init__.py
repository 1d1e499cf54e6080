"""Playing by a rulebook: its actions, moves, turns and score."""
