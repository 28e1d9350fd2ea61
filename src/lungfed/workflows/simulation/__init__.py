"""Runs with all sites on one machine."""
