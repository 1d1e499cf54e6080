"""Ordinary dice in the tray: watching them, counting them, and learning their faces."""
