"""The coordinator's detection of dropouts, with FLARE mocked."""

import threading
import time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from lungfed.deploy.transports.nvflare import coordinator
from lungfed.deploy.transports.nvflare.site import HEARTBEAT_ID

TIMEOUT_SECONDS = 1.5


@pytest.fixture
def transport(monkeypatch):
    monkeypatch.setattr(coordinator, "DROPOUT_TIMEOUT_SECONDS", TIMEOUT_SECONDS)
    monkeypatch.setattr(coordinator, "socket", Mock())
    monkeypatch.setattr(coordinator, "Link", link := Mock())
    members = {name: SimpleNamespace(cell=name.lower()) for name in "ABC"}
    card = SimpleNamespace(host="localhost", port=1, members=members)
    transport = coordinator.CoordinatorTransport(
        SimpleNamespace(card=card, study=SimpleNamespace(roster="ABC"))
    )
    *_, on_transfer, transport.set_connected = link.call_args.args

    def receive_reply(cell, request_id):
        on_transfer(
            Mock(
                coordinator.Transfer,
                peer=cell,
                ticket=request_id,
                packet=cell,
                has_failed=False,
                add_done_callback=lambda callback: callback(),
            )
        )

    transport.receive_reply = receive_reply
    for cell in "abc":
        transport.set_connected(cell, True)
    return transport


def collect_responders(transport, **handlers):
    def send_request(cell, request_id, packet):
        handler = handlers.get(cell, transport.receive_reply)
        threading.Thread(target=handler, args=(cell, request_id)).start()

    transport.link.send = send_request
    return "".join(
        sorted(site for site, _ in transport.exchange_messages((site, b"") for site in "ABC"))
    )


def test_a_slow_site_is_awaited_and_a_timed_out_site_is_skipped_until_it_replies(transport):
    def reply_slowly(cell, request_id):
        for _ in range(10):
            time.sleep(TIMEOUT_SECONDS / 5)
            transport.receive_reply(cell, HEARTBEAT_ID)
        transport.receive_reply(cell, request_id)

    assert collect_responders(transport, a=reply_slowly, b=lambda cell, request_id: None) == "AC"
    assert collect_responders(transport) == "AC"
    transport.receive_reply("b", "the ID of a request that timed out")
    assert collect_responders(transport) == "ABC"


def test_a_site_that_reconnects_loses_its_request_and_receives_the_next(transport):
    def reconnect(cell, request_id):
        transport.set_connected(cell, False)
        transport.set_connected(cell, True)

    assert collect_responders(transport, c=reconnect) == "AB"
    transport.wait_for_sites(["C"])
    assert collect_responders(transport) == "ABC"
