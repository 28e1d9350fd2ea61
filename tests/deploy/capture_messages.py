"""Run `lungfed`, and append the headers and payload of each received FLARE message to a file."""

import signal
import sys
from pathlib import Path

from nvflare.fuel.f3.cellnet.core_cell import CoreCell

from lungfed.cli.app import main

capture_path, process_message = Path(sys.argv.pop(1)), CoreCell.process_message


def capture_message(cell, endpoint, connection, app_id, message):
    with capture_path.open("ab") as file:
        file.write(repr(message.headers).encode() + bytes(message.payload or b""))
    process_message(cell, endpoint, connection, app_id, message)


CoreCell.process_message = capture_message
# If pytest runs as a background job, this process inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
