"""Encoders, image and table models, and the model file format."""

import os

# PyTorch reads this variable at its first allocation, and then requests huge pages from Linux for
# large tensors. Without it, page faults take half of the training time on a CPU.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
