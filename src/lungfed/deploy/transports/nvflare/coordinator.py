"""The coordinator's end of the FLARE transport, which tracks connections and detects dropouts."""

import logging
import socket
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from lungfed.deploy.startup_kit import StartupKit
from lungfed.deploy.transports.nvflare.link import Link, Transfer, get_listening_host
from lungfed.deploy.transports.nvflare.site import HEARTBEAT_ID, HEARTBEAT_SECONDS
from lungfed.errors import InputError

log = logging.getLogger(__name__)

# A connected site counts as a dropout if no data or heartbeat arrives within this timeout.
DROPOUT_TIMEOUT_SECONDS = 6 * HEARTBEAT_SECONDS
_STATUS_LOG_SECONDS = 60


class CoordinatorTransport:
    """A `Transport` over FLARE, whose threads queue events for the calling thread to process."""

    def __init__(self, kit: StartupKit) -> None:
        try:  # Test the port first, since FLARE would retry silently forever.
            socket.create_server((get_listening_host(kit.card.host), kit.card.port)).close()
        except OSError as error:
            raise InputError(f"Port {kit.card.port} cannot be used: {error.strerror}.") from None
        self._cell_names = {name: kit.card.members[name].cell for name in kit.study.roster}
        self._site_names = {cell: name for name, cell in self._cell_names.items()}
        self._events: SimpleQueue[Transfer | tuple[str, bool]] = SimpleQueue()
        self._connected: set[str] = set()
        self._timed_out: set[str] = set()
        self._incoming: dict[str, Transfer] = {}
        self.link = Link(
            kit, self._site_names, self._handle_transfer, lambda *event: self._events.put(event)
        )

    def exchange_messages(
        self, requests: Iterable[tuple[str, bytes]]
    ) -> Iterator[tuple[str, bytes]]:
        while not self._events.empty():
            self._process_next_event()
        request_id = uuid.uuid4().hex
        last_activity: dict[str, float] = {}  # Holds only the sites whose reply is pending.
        received_bytes: dict[str, int] = {}
        for site, packet in requests:
            if site in self._connected:
                self.link.send(self._cell_names[site], request_id, packet)
                last_activity[site] = time.monotonic()
        last_log_time = time.monotonic()
        while last_activity:
            site, transfer = self._process_next_event()
            now = time.monotonic()
            if site in last_activity and (not transfer or transfer.has_failed):
                del last_activity[site]  # Even after a reconnect, the request may be lost.
            elif site in last_activity and transfer:
                last_activity[site] = now
                if transfer.ticket == request_id:
                    del last_activity[site]
                    yield site, transfer.packet
            for site, transfer in list(self._incoming.items()):
                if site in last_activity and received_bytes.get(site) != transfer.progress:
                    last_activity[site], received_bytes[site] = now, transfer.progress
            for site in [
                name
                for name in last_activity
                if now - last_activity[name] > DROPOUT_TIMEOUT_SECONDS and self._events.empty()
            ]:
                log.info(f"{site} timed out.")
                self._connected.discard(site)
                self._timed_out.add(site)
                del last_activity[site]
            if last_activity and now - last_log_time > _STATUS_LOG_SECONDS:
                log.info(f"Still working: {', '.join(last_activity)}.")
                last_log_time = now

    def wait_for_sites(self, site_names: Sequence[str]) -> None:
        """Block until one of `site_names` is connected, or is due a retry after a timeout."""
        start_time = time.monotonic()
        if not self._connected.intersection(site_names):
            connected = ", ".join(sorted(self._connected)) or "none"
            log.info(f"Waiting for {', '.join(site_names)}. Connected: {connected}.")
        while not self._connected.intersection(site_names):
            self._process_next_event()
            if self._timed_out and time.monotonic() - start_time > DROPOUT_TIMEOUT_SECONDS:
                self._connected, self._timed_out = self._connected | self._timed_out, set()

    def _handle_transfer(self, transfer: Transfer) -> None:
        if transfer.ticket != HEARTBEAT_ID:
            self._incoming[self._site_names[transfer.peer]] = transfer
        transfer.add_done_callback(lambda: self._events.put(transfer))

    def _process_next_event(self) -> tuple[str, Transfer | None]:
        """Process one event, and return its site and transfer.

        The transfer is None for a connection change. The site is empty if no event arrives within
        one second.
        """
        with suppress(Empty):
            event = self._events.get(timeout=1)
            transfer = event if isinstance(event, Transfer) else None
            cell, is_connected = (event.peer, True) if isinstance(event, Transfer) else event
            if site := self._site_names.get(cell):
                if self._incoming.get(site) is transfer:
                    self._incoming.pop(site, None)
                if not transfer or site in self._timed_out:
                    log.info(f"{site} {'is connected' if is_connected else 'has disconnected'}.")
                    self._timed_out.discard(site)
                    (self._connected.add if is_connected else self._connected.discard)(site)
                return site, transfer
        return "", None
