"""Smart Table: the board, the rules, the camera and the referee."""
