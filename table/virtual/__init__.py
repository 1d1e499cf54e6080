"""A virtual table for the demo and the tests. It sends real camera frames and serial bytes."""
