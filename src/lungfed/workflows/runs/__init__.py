"""The configuration, preparation, directory and record of a run."""
