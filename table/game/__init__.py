"""A game in progress: the referee, its journal, and what everybody is shown."""
