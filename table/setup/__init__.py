"""Getting a table ready: printing its markers and measuring its parts."""
