"""What the screens and the lights are shown of a game."""
