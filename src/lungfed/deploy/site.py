"""A hospital's entry points for a deployed study."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from lungfed.data.splitting.plan import SplitSummary
from lungfed.data.validation import Problem
from lungfed.deploy.startup_kit import (
    LOCAL_SIGNING_KEY_FILE,
    StartupKit,
    encode_private_key,
    encode_public_key,
    open_kit,
    read_private_key,
)
from lungfed.deploy.transports.nvflare.site import serve_requests
from lungfed.errors import InputError
from lungfed.evaluation.records import SiteResultRecord
from lungfed.models.encoders.runtime import Device
from lungfed.privacy.dp.ledger import Balance, Ledger
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath, get_data_directory, write_atomically
from lungfed.study import parse_budget
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.runs.recording import log_warnings
from lungfed.workflows.study.site_runner import (
    SiteRunner,
    require_acceptance,
    require_budget,
    require_ready,
)
from lungfed.workflows.study.site_session import Disclosure, SiteSession


@dataclass(frozen=True)
class SiteValidationReport:
    kit: StartupKit
    examples: dict[str, int]  # The example count of each class.
    split: SplitSummary
    problems: list[Problem]
    disclosures: list[Disclosure]


def check_site(
    kit: StrPath,
    data: StrPath,
    *,
    groups: StrPath | None = None,
    patient: str | None = None,
    pixel_microns: float | None = None,
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
    device: Device = "auto",
    ledger: StrPath | None = None,
    progress: Progress = ignore_progress,
) -> SiteValidationReport:
    """Validate a site's data against the kit's study, and preview what the site would send.

    Nothing is sent, and no privacy budget is spent.

    Args:
        kit: The site's kit directory.
        data: The site's images, manifest or clinical table.
        groups: A table that maps each image `file` to its `group`, such as the patient.
        patient: The table column that holds patient IDs, if it differs from the study's.
        pixel_microns: The pixel size for slides whose metadata has none.
        encoder: A local copy of the study's encoder. The default is the one that the study names.
        weights: A local weights file for the named encoder.
        device: `cpu`, `cuda`, or `auto`, which uses CUDA for large jobs.
        ledger: The privacy ledger file. The default is in the user's data directory.
        progress: Reports the progress of long tasks.

    Returns:
        The class counts, the split, any warnings, and each step's disclosure with its first
        unmasked terms. If the ledger would refuse the study, that is among the warnings.

    Raises:
        InputError: The kit is invalid or expired; its signing key or the encoder is not the
            study's; or the data is invalid or has fewer training patients than the study requires.
    """
    options, startup_kit = DataOptions.from_arguments(locals()), open_kit(kit, is_site_kit=True)
    startup_kit.load_identity()
    with SiteSession(startup_kit.study, startup_kit.name, data, options, progress) as session:
        dataset, class_counts = session.dataset, session.class_counts
        problems = [*dataset.problems, *_check_ledger(session, _resolve_ledger_path(ledger))]
        return SiteValidationReport(
            startup_kit, class_counts, dataset.plan.summary, problems, session.preview_disclosures()
        )


def _check_ledger(session: SiteSession, path: Path) -> list[Problem]:
    """Return a warning if the ledger at `path` would make `start_site` refuse the study."""
    try:
        with closing(Ledger(path if path.exists() else None)) as ledger:
            session.make_account(ledger).require_budget()
    except InputError as error:
        return [Problem("warning", f"The site would refuse to start. {error}")]
    return []


def approve(
    kit: StrPath, study_hash: str, *, accept_no_epsilon: bool = False, ledger: StrPath | None = None
) -> StartupKit:
    """Record the site's approval of the kit's study, which `start_site` requires.

    Args:
        kit: The site's kit directory, in which the approval is stored.
        study_hash: The hash of the study to approve. Case and whitespace are ignored.
        accept_no_epsilon: Accept a study without differential privacy, whose totals can expose
            patients. Required the first time that such a study is approved.
        ledger: The privacy ledger file. The default is in the user's data directory.

    Returns:
        The approved kit.

    Raises:
        InputError: The kit is invalid or expired; `study_hash` or the signing key is not the
            study's; the ledger is unusable or the study would exceed its limit; or the study has
            no epsilon and that has not been accepted.
    """
    startup_kit = open_kit(kit, is_site_kit=True)
    study, approval = startup_kit.study, startup_kit.approval
    if "".join(study_hash.split()).lower() != study.hash:
        raise InputError(
            f"The study in this kit has the hash {study.hash}, not {study_hash[:64]}. "
            "It is not approved."
        )
    startup_kit.load_identity()
    require_budget(study, _resolve_ledger_path(ledger))
    require_acceptance(study, accept_no_epsilon or approval.accepts_no_epsilon)
    approval.record_approval(accepts_no_epsilon=not study.privacy.budget)
    return startup_kit


def site_limit(
    epsilon: float | None = None, delta: float | None = None, *, ledger: StrPath | None = None
) -> Balance:
    """Return the site's privacy balance, after setting its limit if `epsilon` is given.

    Args:
        epsilon: The new limit on the composed epsilon of all the site's studies.
        delta: The new limit's delta. It requires `epsilon`, and the default is 1e-5.
        ledger: The privacy ledger file. The default is in the user's data directory.

    Returns:
        The limit, the recorded studies and the epsilon spent. If the ledger does not exist and
        `epsilon` is None, the balance is empty and no file is created.

    Raises:
        InputError: `epsilon` or `delta` is out of range, `delta` is given without `epsilon`, or
            the ledger is unusable or has a newer format.
    """
    limit, file = parse_budget(epsilon, delta), _resolve_ledger_path(ledger)
    if not limit and not file.exists():
        return Balance(None, [])
    with closing(Ledger(file)) as site_ledger:
        if limit:
            site_ledger.set_limit(limit)
        return site_ledger.get_balance()


def _resolve_ledger_path(path: StrPath | None) -> Path:
    """Return `path`, or the default ledger in the user's data directory.

    The default is outside the kit, since a study lead could otherwise reset it with a new kit.
    """
    return Path(path) if path else get_data_directory() / "ledger.sqlite"


def make_key(kit: StrPath) -> tuple[str, str]:
    """Generate a signing key in the kit, so that no other party has ever held the private key.

    A key from an earlier call is reused.

    Args:
        kit: The site's kit directory.

    Returns:
        The site's name and the public key in hexadecimal, for `[keys]` in the study file.

    Raises:
        InputError: The kit is invalid or expired, or its existing key file is corrupt.
    """
    startup_kit = open_kit(kit, is_site_kit=True)
    if not (file := startup_kit.directory / LOCAL_SIGNING_KEY_FILE).exists():
        content = encode_private_key(Ed25519PrivateKey.generate())
        write_atomically(startup_kit.directory, {file.name: content}, private=True)
    return startup_kit.name, encode_public_key(read_private_key(file))


def start_site(
    kit: StrPath,
    data: StrPath,
    out: StrPath,
    *,
    groups: StrPath | None = None,
    patient: str | None = None,
    pixel_microns: float | None = None,
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
    device: Device = "auto",
    ledger: StrPath | None = None,
    progress: Progress = ignore_progress,
) -> SiteResultRecord:
    """Answer the coordinator's requests until the model arrives, then write the site's report.

    The site reconnects without a timeout. A request that fails is refused and logged, not raised.
    If `out` already holds the study's model, only the report is written.

    Args:
        kit: The site's kit directory, approved with `approve`.
        data: The site's images, manifest or clinical table.
        out: The output directory for the model, the report, `site.json` and `receipts.csv`.
        groups: A table that maps each image `file` to its `group`, such as the patient.
        patient: The table column that holds patient IDs, if it differs from the study's.
        pixel_microns: The pixel size for slides whose metadata has none.
        encoder: A local copy of the study's encoder. The default is the one that the study names.
        weights: A local weights file for the named encoder.
        device: `cpu`, `cuda`, or `auto`, which uses CUDA for large jobs.
        ledger: The privacy ledger file. The default is in the user's data directory.
        progress: Reports the progress of long tasks.

    Returns:
        The content of `site.json`: the metrics of the federated model and of a locally trained
        model on the site's test data, and the counts of messages and bytes sent.

    Raises:
        InputError: The kit is invalid, expired, in use or not approved; its signing key or the
            encoder is not the study's; the ledger refuses the study; the data is invalid, has too
            few training patients or has changed since the study began; or `out` is not writable
            or holds a report or another study's model.
    """
    options, startup_kit = DataOptions.from_arguments(locals()), open_kit(kit, is_site_kit=True)
    require_ready(startup_kit.study, startup_kit.approval, Path(out))
    require_budget(startup_kit.study, ledger_path := _resolve_ledger_path(ledger))
    identity = startup_kit.load_identity()
    with (
        startup_kit.acquire_lock(),
        SiteSession(startup_kit.study, startup_kit.name, data, options, progress) as session,
        SiteRunner(session, startup_kit.approval, identity, Path(out), ledger_path) as runner,
    ):
        log_warnings(session.dataset.problems)
        if not runner.has_model:
            serve_requests(
                startup_kit,
                runner.answer_request,
                runner.audit_log.record_message,
                lambda: runner.has_model,
            )
        return runner.write_report()
