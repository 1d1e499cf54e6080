"""Reading a rulebook: a player's own game as data. docs/rulebooks.md is its manual."""
