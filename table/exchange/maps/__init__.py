"""Importing battle maps in the Universal VTT format."""
