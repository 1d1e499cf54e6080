"""Importing army lists from BattleScribe and New Recruit."""
