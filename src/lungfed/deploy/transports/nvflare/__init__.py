"""A transport over NVIDIA FLARE's network layer."""
