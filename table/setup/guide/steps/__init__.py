"""The guide's steps. Each module has the edits that a player can make there, and its view."""
