"""Differential privacy: accounting, clipping, noise and the ledger."""
