"""The histopathology image model, with its inference and training code."""
