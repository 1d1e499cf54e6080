"""Showing a club's tables on one screen, the hall, through an MQTT broker."""
