"""Saved games: the journal that holds one, and finding, reading and recovering them."""
