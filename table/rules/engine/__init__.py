"""What every game is built from: typed steps, dice, refusals, turns and rule data."""
