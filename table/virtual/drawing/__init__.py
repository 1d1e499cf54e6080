"""A small renderer, and the mat, terrain and miniatures that it draws."""
