"""From every camera's observations to who is where. No pixels come here."""
