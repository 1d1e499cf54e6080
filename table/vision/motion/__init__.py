"""What has changed in a camera's picture, where the hands are, and which regions have settled."""
