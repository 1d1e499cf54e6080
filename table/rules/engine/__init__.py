"""What every game is built from: steps, turns, rule data, and the shared parts of combat."""
