"""The set-up guide, in which players make a table file by looking and tapping."""
