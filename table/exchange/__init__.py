"""Other programs' formats: rosters and maps in, TUIO and MQTT out."""
