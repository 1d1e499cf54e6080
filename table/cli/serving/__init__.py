"""What the commands that serve pages share: opening a table, and running the web server."""
