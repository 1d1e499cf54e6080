"""Dice and lights on a table: the light field, LED layouts, and the running devices."""
