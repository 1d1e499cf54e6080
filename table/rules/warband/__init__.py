"""Wizards and their warbands after treasure: free measurement, and one d20."""
