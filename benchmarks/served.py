"""The web app, run in a subprocess."""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import requests
from common import LUNGFED

TOKEN = secrets.token_urlsafe()


class AppProcess:
    def __init__(self, process):
        self.process = process
        self.url = next(line for line in process.stdout if "Serving" in line).split()[-1]

    def create_client(self):
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {TOKEN}"
        session.get(self.url, params={"token": TOKEN}).raise_for_status()
        return session

    def upload_and_view_case(self, client, paths):
        files = [("files", (path.name, path.read_bytes())) for path in paths]
        response = client.post(self.url + "api/cases", files=files)
        response.raise_for_status()
        client.get(f"{self.url}cases/{response.json()['id']}").raise_for_status()
        return response.json()["id"]

    def read_megabytes(self):
        return self.process.memory_info().rss / 1e6

    def read_peak_megabytes(self):
        if sys.platform != "linux":
            return self.read_megabytes()
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def serve_app(store_directory, *models):
    command = [*LUNGFED, "serve", "--no-browser", "--port", "0", "--store", store_directory]
    command += [argument for model in models for argument in ("--model", model)]
    env = os.environ | {"LUNGFED_TOKEN": TOKEN}
    process = psutil.Popen(command, env=env, stdout=subprocess.PIPE, text=True)
    try:
        yield AppProcess(process)
    finally:
        process.kill()
        process.wait()
