"""The set-up guide: a table file made by looking and tapping. Each step has a module."""
