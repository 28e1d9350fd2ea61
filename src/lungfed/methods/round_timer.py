"""Measuring the time and the traffic of each round of training."""

import time
from typing import Any

from lungfed.evaluation.records import RoundRecord
from lungfed.federation.step import Traffic


class RoundTimer:
    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self._previous = self._read_counters()

    def record_round(self, number: int, **scores: Any) -> RoundRecord:
        """Record the time and traffic since the previous call, or since construction."""
        previous, self._previous = self._previous, self._read_counters()
        elapsed = {name: value - previous[name] for name, value in self._previous.items()}
        return RoundRecord(number=number, **scores, **elapsed)

    def _read_counters(self) -> dict[str, Any]:
        return {
            "seconds": time.perf_counter(),
            "bytes_sent": self._traffic.sent.total(),
            "bytes_received": self._traffic.received.total(),
        }
