"""Imports OpenVINO with its telemetry disabled.

`import openvino` sends an analytics event, unless `openvino_telemetry` cannot be imported.
"""

import sys

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

__all__ = ["openvino"]
