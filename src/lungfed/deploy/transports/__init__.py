"""The transports between a coordinator and its sites."""
