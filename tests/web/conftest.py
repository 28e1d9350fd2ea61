import io
import os
import re
import subprocess
import sys
from contextlib import closing

import pytest

from lungfed.web.app import create_app
from lungfed.web.auth import Credentials
from lungfed.web.case_service import CaseService
from lungfed.web.model_registry import load_models
from lungfed.web.storage.case_store import CaseStore

TOKEN = "the-token-of-these-tests"


@pytest.fixture(scope="session")
def loaded_models(run):
    return load_models([run.folder.model, None])


@pytest.fixture
def service(loaded_models, tmp_path):
    with (
        closing(CaseStore(tmp_path / "store")) as store,
        closing(CaseService(store, loaded_models)) as service,
    ):
        yield service


@pytest.fixture
def app(service):
    return create_app(service, Credentials(TOKEN))


@pytest.fixture
def api(app):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {TOKEN}"

    def upload_files(files, url="/api/cases", **fields):
        parts = [(io.BytesIO(content), name) for name, content in files.items()]
        return client.post(url, data={"files": parts, **fields})

    client.upload_files = upload_files
    return client


@pytest.fixture
def user(app):
    """Return a signed-in client, whose `submit_form` posts a form with its CSRF token."""
    client = app.test_client()
    html = client.get(f"/?token={TOKEN}", follow_redirects=True).text
    csrf_token = re.search(r'name="csrf_token" value="(.*?)"', html)[1]
    client.submit_form = lambda url, **fields: client.post(
        url, data={"csrf_token": csrf_token, **fields}
    )
    return client


@pytest.fixture(scope="session")
def read_tile(tiles):
    return lambda label, index=0: (tiles / label / f"generated-{index}.jpg").read_bytes()


class ServerProcess:
    """`lungfed serve`, running in a subprocess."""

    def __init__(self, model_path, directory):
        self.model_path = model_path
        self.store_directory, self.log_path = directory / "store", directory / "log"
        self.token, self.process = TOKEN, None
        self.headers = {"Authorization": f"Bearer {TOKEN}"}

    def start(self, token=TOKEN, **options):
        command = [sys.executable, "-m", "lungfed", "serve", "--port", "0", "--no-browser"]
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [*command, "--store", self.store_directory, "--model", self.model_path],
                env=os.environ | {"LUNGFED_TOKEN": token},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **options,
            )
        lines = (line for line in self.process.stdout if line.startswith("Serving at"))
        self.link = next(lines).split()[-1]
        self.url = self.link.partition("?")[0]
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()


@pytest.fixture
def server(run, tmp_path):
    process = ServerProcess(run.folder.model, tmp_path)
    yield process
    process.kill()
