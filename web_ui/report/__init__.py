"""The battle report: one HTML file, which needs no script and no network."""
