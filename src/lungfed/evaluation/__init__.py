"""Metrics and calibration, from counts that can be summed across sites."""
