"""A site's side of a real study: it answers requests, receives the model, and writes a report."""

import logging
import tempfile
import traceback
from contextlib import ExitStack, closing
from pathlib import Path

from lungfed.errors import InputError, LungfedError, ModelFileError, ProtocolError
from lungfed.evaluation.records import SiteResultRecord
from lungfed.federation import messages
from lungfed.federation.approval import Approval
from lungfed.federation.audit_log import AuditLog
from lungfed.federation.disclosures import NO_EPSILON_RISK
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.site import Site
from lungfed.federation.step import list_disclosures
from lungfed.privacy.dp.ledger import Ledger
from lungfed.privacy.secure_aggregation.identity import Identity
from lungfed.privacy.secure_aggregation.protocol import Participant
from lungfed.reports.study import render_site_report
from lungfed.storage import require_writable, write_atomically
from lungfed.study import Study
from lungfed.workflows.modalities.registry import load_model
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.study.site_session import SiteSession, score_model
from lungfed.workflows.study.validation import describe_agreement, make_roster

log = logging.getLogger(__name__)

# The reply to any exception, whose text could contain a file name or a patient's value.
_GENERIC_REFUSAL = messages.Refusal(
    reason="It failed. The cause is on its own screen.", out_of_range=False
)


def require_budget(study: Study, ledger_path: Path) -> None:
    if ledger_path.exists():
        with closing(Ledger(ledger_path)) as ledger:
            ledger.get_balance().require_budget(study.hash, study.privacy.budget)


def require_acceptance(study: Study, accepts_no_epsilon: bool) -> None:
    if not study.privacy.budget and not accepts_no_epsilon:
        raise InputError(
            f"{NO_EPSILON_RISK} Ask the lead for a study with an epsilon. Or, if your ethics "
            "approval covers that risk, run `lungfed site approve` with --accept-no-epsilon."
        )


def require_ready(study: Study, approval: Approval, output_directory: Path) -> None:
    """Raise `InputError` unless the study is approved and `output_directory` can take its results.

    Call this before reading the data, which can take long.
    """
    if not approval.is_recorded:
        raise InputError(
            f"This site has not approved the study {study.hash}. See what it would send with "
            "`lungfed site check`, and then run `lungfed site approve`."
        )
    require_acceptance(study, approval.accepts_no_epsilon)
    require_writable(output_directory)
    directory = RunDirectory(output_directory)
    if directory.report.exists() or (
        directory.model.exists() and load_model(output_directory).provenance.study != study.hash
    ):
        raise InputError(
            f"{output_directory} already holds a study's results. Choose another --out."
        )


class SiteRunner(ExitStack):
    def __init__(
        self,
        session: SiteSession,
        approval: Approval,
        identity: Identity,
        output_directory: Path,
        ledger_path: Path,
    ) -> None:
        super().__init__()
        study, self._data_digest = session.study, session.dataset.digest
        approval.require_same_data(self._data_digest)
        self._account = session.make_account(self.enter_context(closing(Ledger(ledger_path))))
        self._account.require_budget()
        self._session, self._approval, self._directory = (
            session,
            approval,
            RunDirectory(output_directory),
        )
        self._is_bound = False
        self._last_step = ""
        output_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.audit_log = AuditLog(output_directory / "receipts.csv", study.hash)
        method, self._dataset = self.enter_context(session.prepare_site(approval.directory))
        steps, roster = session.list_steps(method), make_roster(study)
        self._disclosures = list_disclosures(steps)
        participant = Participant(
            session.name, roster, approval.contributors, approval.fix_contributors
        )
        mechanism = None
        if study.privacy.budget:
            mechanism = GaussianMechanism(steps, self._account, roster.min_contributors)
        self._site = Site(
            participant,
            self._dataset,
            steps,
            describe_agreement(study),
            identity,
            self._receive_model,
            mechanism,
            self._account,
        )

    @property
    def has_model(self) -> bool:
        return self._directory.model.exists()

    def answer_request(self, request: bytes) -> bytes:
        """Return the reply to `request`. An exception is logged, and the reply omits its cause."""
        step = ""
        try:
            step = getattr(messages.unpack_message(request)[0], "step", "")
            if (
                step in self._disclosures
                and step != self._last_step
                and not step.endswith("validate")
            ):
                log.info(f"Sending, masked: {self._disclosures[step]}.")
                self._last_step = step
            if step and not self._is_bound:
                self._approval.bind_data(self._data_digest)
                self._is_bound = True
            reply = self._site.answer_request(request)
        except Exception as error:
            cause = error if isinstance(error, LungfedError) else traceback.format_exc()
            log.warning(f"A request failed.\n{cause}")
            reply = messages.pack_message(_GENERIC_REFUSAL)
        if isinstance(header := messages.unpack_message(reply)[0], messages.Refusal):
            log.warning(f"This site refused a request. {header.reason}")
        self.audit_log.record_message(reply, step)
        return reply

    def write_report(self) -> SiteResultRecord:
        """Train the single-site baseline, and write the site's report. Requires `has_model`."""
        log.info("The model has arrived. Training a baseline on only this site's data.")
        saved_record = SiteResultRecord.model_validate_json(self._record_path.read_bytes())
        fields = {
            "alone": self._session.score_local_model(),
            "sent": self.audit_log.summarise_messages(),
        }
        record = saved_record.model_copy(update=fields)
        page = render_site_report(record, self._session.study, self._disclosures)
        files = {
            self._record_path.name: record.model_dump_json(indent=1),
            self._directory.report.name: page,
        }
        write_atomically(
            self._directory.path, {name: text.encode() for name, text in files.items()}
        )
        return record

    @property
    def _record_path(self) -> Path:
        return self._directory.path / "site.json"

    def _receive_model(self, content: bytes) -> None:
        """Verify, score and store the model now, while the site's features match its encoder."""
        session = self._session
        with tempfile.TemporaryDirectory(dir=self._directory.path) as temp_directory:
            RunDirectory(Path(temp_directory)).model.write_bytes(content)
            try:
                model = load_model(temp_directory)
            except ModelFileError:
                raise ProtocolError("The model is damaged.") from None
        if model.provenance.study != session.study.hash:
            raise ProtocolError("The model does not belong to this study.")
        record = SiteResultRecord(
            study=session.study.hash,
            site=session.name,
            model_sha256=model.sha256,
            split=session.dataset.plan.summary,
            federated=score_model(self._dataset, model),
            alone=None,
            sent={},
        )
        files = {
            self._record_path.name: record.model_dump_json().encode(),
            self._directory.model.name: content,
        }
        write_atomically(self._directory.path, files)
        self._account.delete_answers()
