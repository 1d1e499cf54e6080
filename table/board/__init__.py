"""The physical table: lengths, shapes, the grid and the table file."""
