"""The public operations, which the package re-exports."""
