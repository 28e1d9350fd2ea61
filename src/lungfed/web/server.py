"""Serve the app on the loopback interface."""

import errno
import logging
import os
import secrets
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import waitress

from lungfed.errors import InputError
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath, get_data_directory
from lungfed.web.app import create_app
from lungfed.web.auth import Credentials
from lungfed.web.case_service import CaseService
from lungfed.web.model_registry import load_models
from lungfed.web.storage.case_store import CaseStore
from lungfed.web.uploads import MAX_UPLOAD_BYTES

MIN_PUBLIC_TOKEN_CHARS = 20


@dataclass(frozen=True)
class Server:
    case_service: CaseService
    keys: Credentials
    address: str
    is_token_generated: bool
    listener: Any

    def make_link(self) -> str:
        """Return the URL to print. It includes the token only if the token was generated."""
        return self.address + f"?token={self.keys.token}" * self.is_token_generated

    def run(self, open_browser: bool) -> None:
        """Serve requests until Ctrl-C."""
        if open_browser:
            link = f"{self.address}?token={self.keys.make_ticket()}"
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        self.listener.run()


@contextmanager
def open_server(
    models: Sequence[StrPath | None] = (),
    port: int = 0,
    store: StrPath | None = None,
    public_hosts: Sequence[str] = (),
    progress: Progress = ignore_progress,
) -> Iterator[Server]:
    configured_token = os.environ.get("LUNGFED_TOKEN", "").strip()
    keys = Credentials(configured_token or secrets.token_urlsafe(32))
    if public_hosts and len(configured_token) < MIN_PUBLIC_TOKEN_CHARS:
        raise InputError(
            f"With --public-host, set LUNGFED_TOKEN to {MIN_PUBLIC_TOKEN_CHARS} or more characters."
        )
    os.umask(0o077)  # Only the owner can access the files that this process creates from now on.
    loaded_models = load_models(models)
    store_directory = Path(store) if store else get_data_directory() / "cases"
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Queued requests are normal.
    with (
        closing(CaseStore(store_directory)) as case_store,
        closing(CaseService(case_store, loaded_models, progress)) as service,
    ):
        try:
            listener: Any = waitress.create_server(
                create_app(service, keys, public_hosts),
                host="127.0.0.1",
                port=port,
                threads=8,
                max_request_body_size=MAX_UPLOAD_BYTES,
                recv_bytes=2**18,
                ident="lungfed",
            )
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        with closing(listener):
            address = f"http://127.0.0.1:{listener.effective_port}/"
            yield Server(service, keys, address, not configured_token, listener)
