"""A virtual table, which enters by the real doors: camera frames and serial bytes."""
