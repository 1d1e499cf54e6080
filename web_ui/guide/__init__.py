"""The set-up guide's routes."""
