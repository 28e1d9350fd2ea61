"""Exact gradient boosting: quantile binning, histograms and split finding."""
