"""The open table: terrain, a ruler, counters and dice for a game that the players run."""
