"""From one camera's pixels to observations of miniatures."""
