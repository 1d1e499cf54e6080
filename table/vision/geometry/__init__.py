"""Where the camera is, the board as if seen from above, and terrain and miniatures as solids."""
