"""The hub's MicroPython firmware. Copy `main.py` and the `hub` folder to an ESP32-S3."""
