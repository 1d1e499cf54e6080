"""Terrain, sight, moving and falls: the ground that several games stand on."""
