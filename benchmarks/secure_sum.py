"""One site's CPU time to mask 11M values among five sites, against Flower's SecAgg+ functions."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import choose_size, time_alternately

from lungfed.federation.coordinator import Coordinator
from lungfed.federation.site import Site
from lungfed.federation.step import define_step
from lungfed.privacy.secure_aggregation.fixed_point import Term
from lungfed.privacy.secure_aggregation.protocol import Participant, Roster

FLOWER_PYTHON = Path(sys.prefix, "flower", "bin", "python")
VALUE_COUNT, SITE_NAMES = choose_size(11_000_000, 100_000), tuple("abcde")
updates = np.random.default_rng(0).uniform(-1, 1, (len(SITE_NAMES), VALUE_COUNT)).astype(np.float32)


@define_step("test.update", "test values")
def sum_updates(values, message):
    return {"update": Term(values, 1, 32)}


def measure_flower():
    """Return Flower's CPU seconds and bytes sent. `make install-dev` creates its environment."""
    script = Path(__file__).with_name("flower_masking.py")
    command = [FLOWER_PYTHON, script, str(VALUE_COUNT), str(len(SITE_NAMES))]
    return json.loads(subprocess.check_output(command))


class TimedTransport:
    """An in-process transport that measures the first site's CPU time in `site_seconds`.

    The time includes key agreement, secret sharing and serialisation.
    """

    def __init__(self):
        roster = Roster(SITE_NAMES)
        self.sites = {
            name: Site(Participant(name, roster), update, [sum_updates])
            for name, update in zip(SITE_NAMES, updates, strict=True)
        }
        self.coordinator = Coordinator(roster, self)
        self.site_seconds = 0.0

    def exchange_messages(self, requests):
        for name, packet in requests:
            start = time.process_time()
            reply = self.sites[name].answer_request(packet)
            self.site_seconds += (time.process_time() - start) * (name == SITE_NAMES[0])
            yield name, reply

    def compute_sum(self):
        return self.coordinator.sum(sum_updates, {})["update"]


transport = TimedTransport()
candidates = {"lungfed": transport.compute_sum}
lungfed_seconds = time_alternately(candidates, clock=lambda: transport.site_seconds)["lungfed"]
max_error = np.abs(transport.compute_sum() - updates.sum(axis=0, dtype=np.float64)).max()
traffic = transport.coordinator.traffic
bytes_per_value = traffic.sent[SITE_NAMES[0]] / traffic.sums / VALUE_COUNT
print(
    f"lungfed: {lungfed_seconds:.3f} CPU s, "
    f"{bytes_per_value:.3f} bytes per value, max error {max_error:.1e}"
)
if not FLOWER_PYTHON.exists():
    raise SystemExit(f"Flower is not installed at {FLOWER_PYTHON}. Run `make install-dev`.")
flower_seconds, flower_bytes = measure_flower()
print(
    f"Flower: {flower_seconds:.3f} CPU s, {flower_bytes / VALUE_COUNT:.3f} bytes per value "
    f"({flower_seconds / lungfed_seconds:.1f}x)"
)
