"""A site's end of the FLARE transport. It opens only outbound connections."""

import logging
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from lungfed.deploy.startup_kit import StartupKit
from lungfed.deploy.transports.nvflare.link import SERVER, Link, Transfer
from lungfed.federation import messages

log = logging.getLogger(__name__)

HEARTBEAT_ID = "working"  # The request ID of a heartbeat.
HEARTBEAT_SECONDS = 5

_HINT_AFTER_SECONDS = 20


def serve_requests(
    kit: StartupKit,
    answer_request: Callable[[bytes], bytes],
    record_heartbeat: Callable[[bytes], None],
    is_done: Callable[[], bool],
) -> None:
    """Reply to each request with `answer_request` until `is_done`, reconnecting indefinitely.

    From a request's first byte until its reply is ready, a heartbeat is sent every
    `HEARTBEAT_SECONDS`. Each heartbeat packet is first passed to `record_heartbeat`.
    """
    requests: SimpleQueue[Transfer] = SimpleQueue()
    disconnected, stopped, pending = threading.Event(), threading.Event(), set[Transfer]()
    disconnected.set()

    def handle_transfer(transfer: Transfer) -> None:
        pending.add(transfer)
        transfer.add_done_callback(lambda: requests.put(transfer))

    def handle_connection_change(peer: str, is_connected: bool) -> None:
        (disconnected.clear if is_connected else disconnected.set)()
        if not stopped.is_set():
            log.info(
                "Connected." if is_connected else "Disconnected from the coordinator. Retrying."
            )

    def send_heartbeats() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            if pending and not disconnected.is_set():
                record_heartbeat(packet := messages.pack_message(messages.Working()))
                link.send(SERVER, HEARTBEAT_ID, packet)

    link = Link(kit, [SERVER], handle_transfer, handle_connection_change)
    last_connected_time = time.monotonic()
    log.info(f"Connecting to {kit.card.host}:{kit.card.port} as {kit.name}.")
    with link.open_connection():
        threading.Thread(target=send_heartbeats, daemon=True).start()
        try:
            while not is_done():
                if not disconnected.is_set():
                    last_connected_time = time.monotonic()
                elif time.monotonic() - last_connected_time > _HINT_AFTER_SECONDS:
                    last_connected_time = float("inf")
                    log.info(
                        "No connection yet. The coordinator may not be running, a firewall may "
                        "block it, or the kits may have been generated separately. "
                        f"See {link.log_file}."
                    )
                try:
                    request = requests.get(timeout=1)
                except Empty:
                    continue
                if not request.has_failed:
                    link.send(SERVER, request.ticket, answer_request(request.packet))
                pending.discard(request)
        finally:
            stopped.set()
        disconnected.wait(HEARTBEAT_SECONDS)  # Lets the last reply arrive before disconnecting.
