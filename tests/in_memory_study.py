"""The sites and the coordinator of a real study, with function calls as the transport."""

from contextlib import ExitStack

from federations import make_transport

from lungfed import deploy
from lungfed.deploy.startup_kit import open_kit
from lungfed.progress import ignore_progress
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.study.coordinator_runner import coordinate_study
from lungfed.workflows.study.site_runner import SiteRunner
from lungfed.workflows.study.site_session import SiteSession
from lungfed.workflows.study.validation import create_study_method


class InMemoryStudy(ExitStack):
    """The coordinator's run, and each site's output and ledger, are written under `directory`."""

    def __init__(self, directory, data, kits):
        super().__init__()
        self.directory, self.data, self.kits = directory, data, kits
        self.study = open_kit(kits[None], is_site_kit=False).study
        self.sites, self.offline_sites, self.replies = {}, set(), []
        self.intercept_request = lambda name, packet: packet

    def start(self, *names):
        for name in names or self.study.sites:
            study_hash = open_kit(self.kits[name], True).study.hash
            kit = deploy.approve(self.kits[name], study_hash, accept_no_epsilon=True)
            session = self.enter_context(
                SiteSession(kit.study, name, self.data, DataOptions(), ignore_progress)
            )
            paths = self.directory / name, self.directory / f"{name}.sqlite"
            runner = SiteRunner(session, kit.approval, kit.load_identity(), *paths)
            self.sites[name] = self.enter_context(runner)
        return self

    def exchange_messages(self, requests):
        for name, packet in requests:
            packet = self.intercept_request(name, packet)
            if name not in self.offline_sites:
                self.replies.append(self.sites[name].answer_request(packet))
                yield name, self.replies[-1]

    def run(self, wait_for_sites=lambda missing: None, **options):
        run_directory = RunDirectory(self.directory / "run", **options)
        method = create_study_method(self.study, DataOptions())
        transport = make_transport(self.exchange_messages, wait_for_sites)
        return coordinate_study(self.study, method, transport, run_directory, ignore_progress)
