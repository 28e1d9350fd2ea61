"""Migrations from the formats of earlier releases to the current ones, one module per format."""
