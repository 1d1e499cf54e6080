"""From camera frames to sightings of miniatures and terrain."""
