"""Training any network in rounds."""
