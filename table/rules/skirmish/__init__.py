"""The skirmish: mana magic, area spells and zones of control, on a grid over the terrain rules."""
