"""The rules of terrain, sight, moving and falls, which several games share."""
