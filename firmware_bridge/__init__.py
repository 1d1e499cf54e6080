"""Dice and lights over serial, Bluetooth and the network. Knows nothing of the game."""
