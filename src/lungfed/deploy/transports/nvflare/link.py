"""An endpoint of FLARE's network layer, with mutual TLS, that carries only lungfed's packets.

FLARE's client is not started, because it runs jobs and shell commands, and checks the site's policy
only if the server's request asks it to (`FedAdminAgent._dispatch_request`, in FLARE 2.9). With only
the network layer, a site has no component that could execute what it receives.
"""

import asyncio
import ipaddress
import logging
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from logging.handlers import RotatingFileHandler
from typing import Any

from nvflare.fuel.f3.cellnet.cell_cipher import InvalidCertChain
from nvflare.fuel.f3.cellnet.core_cell import CoreCell
from nvflare.fuel.f3.cellnet.defs import CellChannel, Encoding, MessageHeaderKey, MessagePropKey
from nvflare.fuel.f3.cellnet.fqcn import FQCN
from nvflare.fuel.f3.drivers.aio_context import AioContext
from nvflare.fuel.f3.drivers.driver_params import DriverParams
from nvflare.fuel.f3.message import Message
from nvflare.fuel.f3.stream_cell import StreamCell
from nvflare.fuel.f3.streaming.byte_receiver import RxTask
from nvflare.fuel.f3.streaming.byte_streamer import ByteStreamer
from nvflare.fuel.f3.streaming.stream_const import STREAM_CHANNEL, StreamHeaderKey
from nvflare.fuel.f3.streaming.stream_types import StreamError

from lungfed.deploy import startup_kit
from lungfed.errors import InputError

log = logging.getLogger(__name__)

SERVER = FQCN.ROOT_SERVER

_CHANNEL, _TOPIC, _REQUEST_ID_HEADER = "lungfed", "packet", "lungfed_ticket"
_MAX_LOG_BYTES = 2**22
_STOP_TIMEOUT_SECONDS = 2


@dataclass(frozen=True)
class Transfer:
    """A packet that is being sent or received."""

    peer: str
    ticket: str  # The request ID, which matches a reply to its request.
    _future: Any

    @property
    def is_done(self) -> bool:
        return bool(self._future.done())

    @property
    def has_failed(self) -> bool:
        return self.is_done and self._future.exception() is not None

    @property
    def progress(self) -> int:
        return int(self._future.get_progress())

    @property
    def packet(self) -> bytes:
        return bytes(self._future.result())

    def add_done_callback(self, callback: Callable[[], object]) -> None:
        self._future.add_done_callback(callback)


class Link:
    """A FLARE endpoint that exchanges packets with `peers`.

    Both callbacks run on FLARE's threads. `on_transfer` is called when a packet starts to arrive.
    `on_connection_change` is called with a peer's name and whether that peer is now connected.
    """

    def __init__(
        self,
        kit: startup_kit.StartupKit,
        peers: Collection[str],
        on_transfer: Callable[[Transfer], object],
        on_connection_change: Callable[[str, bool], object],
    ) -> None:
        card, self._peers = kit.card, peers
        host = card.host if card.site else get_listening_host(card.host)
        roles = ("CLIENT_CERT", "CLIENT_KEY") if card.site else ("SERVER_CERT", "SERVER_KEY")
        files = zip(
            ("CA_CERT", *roles),
            (startup_kit.AUTHORITY_FILE, startup_kit.CERTIFICATE_FILE, startup_kit.TLS_KEY_FILE),
            strict=True,
        )
        credentials = {DriverParams[role].value: str(kit.directory / name) for role, name in files}
        try:
            self._cell = CoreCell(
                fqcn=card.members[card.site].cell if card.site else SERVER,
                root_url=f"http://{host}:{card.port}",
                secure=True,
                credentials={**credentials, DriverParams.CONNECTION_SECURITY.value: "mtls"},
                auth_identity_map={SERVER: startup_kit.COORDINATOR},
            )
        except InvalidCertChain, ValueError:
            raise InputError(f"The certificates in {kit.directory} are damaged.") from None
        self._cell.add_incoming_filter("*", "*", self._filter_message)

        def handle_connection_change(agent: Any, is_connected: bool) -> None:
            if not is_connected:
                _abort_transfers([agent.get_fqcn()])
            on_connection_change(agent.get_fqcn(), is_connected)

        self._cell.set_cell_connected_cb(handle_connection_change, True)
        self._cell.set_cell_disconnected_cb(handle_connection_change, False)
        self._streams = StreamCell(self._cell)

        def handle_blob(future: Any) -> None:
            headers = future.headers
            on_transfer(
                Transfer(
                    headers[MessageHeaderKey.ORIGIN], str(headers.get(_REQUEST_ID_HEADER)), future
                )
            )

        self._streams.register_blob_cb(_CHANNEL, _TOPIC, handle_blob)
        self.log_file = kit.directory / "flare.log"

    @contextmanager
    def open_connection(self) -> Iterator[None]:
        handler = RotatingFileHandler(self.log_file, maxBytes=_MAX_LOG_BYTES, backupCount=1)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        for name in ("nvflare", "aiohttp", "asyncio"):
            logger = logging.getLogger(name)
            logger.handlers, logger.propagate = [handler], False
            logger.setLevel(logging.INFO)
        self._cell.start()
        try:
            yield
        finally:
            _abort_transfers(self._peers)
            # `stop` blocks on pending connection attempts, which end only when the loop closes.
            (stop_thread := threading.Thread(target=self._cell.stop)).start()
            stop_thread.join(_STOP_TIMEOUT_SECONDS)
            AioContext.get_global_context().run_coro(self._abort_connections()).result()
            AioContext.close_global_context()
            stop_thread.join()

    async def _abort_connections(self) -> None:
        """Abort the connections that slow sites have not closed yet.

        If they outlived the event loop, asyncio would print a traceback for each at exit.
        """
        for connector in self._cell.communicator.conn_manager.connectors.values():
            if (listener := connector.driver.site) and listener._server:
                listener._server.abort_clients()
        await asyncio.sleep(0)  # Runs the callbacks that the aborts scheduled.

    def send(self, peer: str, request_id: str, packet: bytes) -> Transfer:
        message = Message({_REQUEST_ID_HEADER: request_id}, packet)
        return Transfer(peer, request_id, self._streams.send_blob(_CHANNEL, _TOPIC, peer, message))

    def _filter_message(self, message: Any) -> Any:
        """Return None to accept `message`, or an empty `Message` to reject it.

        FLARE drops a rejected message before it decodes or forwards it.
        """
        get_header, sender = message.get_header, message.get_prop(MessagePropKey.ENDPOINT).name
        channel = get_header(MessageHeaderKey.CHANNEL)
        is_lungfed_stream = channel == STREAM_CHANNEL and get_header(StreamHeaderKey.CHANNEL) in (
            _CHANNEL,
            None,
        )
        if (
            is_lungfed_stream
            and sender in self._peers
            and get_header(MessageHeaderKey.ORIGIN) == sender
            and get_header(MessageHeaderKey.DESTINATION) == self._cell.get_fqcn()
            # Decoding FOBS would instantiate objects that the sender chose.
            and get_header(MessageHeaderKey.PAYLOAD_ENCODING) != Encoding.FOBS
            and not get_header(MessageHeaderKey.SECURE)
        ):
            return None
        # Drop FLARE's control messages without a warning. If its disconnect message were accepted,
        # FLARE would not report when the connection closes.
        if channel != CellChannel.CELLNET:
            subject = f"{channel}/{get_header(MessageHeaderKey.TOPIC)}"[:80]
            log.warning(f"Refused a message that is not part of a study ({subject}).")
        return Message()


def _abort_transfers(peers: Collection[str]) -> None:
    """Abort active transfers with `peers`. FLARE would keep each, with its thread, for minutes."""
    tasks = [task for task in list(ByteStreamer.tx_task_map.values()) if task.target in peers]
    tasks += [task for task in list(RxTask.rx_task_map.values()) if task.origin in peers]
    for task in tasks:
        task.stop(StreamError("abandoned"), notify=False)


def get_listening_host(host: str) -> str:
    """Return the address to bind: loopback if `host` is loopback, otherwise all interfaces."""
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_loopback:
            return host
    return "127.0.0.1" if host == "localhost" else "0.0.0.0"
