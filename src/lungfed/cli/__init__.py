"""The command line. Each command parses its options, calls one workflow, and prints the result."""
