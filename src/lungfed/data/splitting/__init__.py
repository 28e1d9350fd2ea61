"""Grouping examples, splitting them, and assigning them to sites."""
