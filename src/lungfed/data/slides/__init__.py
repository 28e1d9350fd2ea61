"""Whole-slide images, their tiles and their annotations."""
