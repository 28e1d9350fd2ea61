"""Examining a whole slide, tile by tile."""
