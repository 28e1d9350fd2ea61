"""Aggregation and explanation of a case's results, for clinical review."""
