"""The camera's part in a game: running the tracker, and turning what it sees into steps."""
