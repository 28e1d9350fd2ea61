"""The Flower baseline for secure_sum.py, which runs this script in Flower's environment.

Arguments: VALUE_COUNT SITE_COUNT.
"""

import json
import os
import sys
import time

import numpy as np
from common import time_alternately

VALUE_COUNT, SITE_COUNT = map(int, sys.argv[1:])
UPDATE = np.random.default_rng(0).uniform(-1, 1, VALUE_COUNT).astype(np.float32)


def mask_update():
    """Mask UPDATE as Flower's client mod does, with its default ranges but no key handling."""
    from flwr.common import ndarray_to_bytes
    from flwr.common.secure_aggregation import ndarrays_arithmetic as ring
    from flwr.common.secure_aggregation.quantization import quantize
    from flwr.common.secure_aggregation.secaggplus_utils import pseudo_rand_gen

    masked = quantize([UPDATE], 8.0, 2**22)
    for _ in range(SITE_COUNT):  # One self mask, and one pairwise mask per peer.
        masked = ring.parameters_addition(
            masked, pseudo_rand_gen(os.urandom(32), 2**32, [(VALUE_COUNT,)])
        )
    return ndarray_to_bytes(ring.parameters_mod(masked, 2**32)[0])


byte_count = len(mask_update())
print(json.dumps([time_alternately({"": mask_update}, clock=time.process_time)[""], byte_count]))
