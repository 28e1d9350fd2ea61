"""The case store."""
