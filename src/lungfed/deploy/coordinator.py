"""The coordinator's entry point for a deployed study."""

import logging
from pathlib import Path

from lungfed.deploy.startup_kit import open_kit
from lungfed.deploy.transports.nvflare.coordinator import CoordinatorTransport
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.runs.recording import Run
from lungfed.workflows.study.coordinator_runner import coordinate_study
from lungfed.workflows.study.validation import create_study_method

log = logging.getLogger(__name__)


def run_coordinator(
    kit: StrPath,
    out: StrPath,
    *,
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = ignore_progress,
) -> Run:
    """Run the kit's study, write the results to `out`, and deliver the model to the sites.

    This waits without a timeout for any site that the study requires.

    Args:
        kit: The coordinator's kit directory.
        out: The output directory for the model, metrics, report and checkpoints.
        encoder: A local copy of the study's encoder. The default is the one that the study names.
        weights: A local weights file for the named encoder.
        resume: Continue the interrupted study in `out`.
        overwrite: Replace an existing run in `out`.
        progress: Reports the progress of long tasks.

    Returns:
        The run, with its directory, model, metrics record and warnings.

    Raises:
        InputError: The kit is invalid, expired or in use; its port is unavailable; the encoder is
            not the study's; `out` is not writable or holds a conflicting run; or the sites' data
            leaves a split empty.
        ProtocolError: A site refused a request or sent an invalid reply.
        OutOfRangeError: A site's term is not finite or exceeds its bound.
        LungfedError: Training failed, for example by diverging.
    """
    startup_kit = open_kit(kit, is_site_kit=False)
    study, card = startup_kit.study, startup_kit.card
    run_directory = RunDirectory(Path(out), resume, overwrite)
    run_directory.require_available()
    method = create_study_method(study, DataOptions(encoder=encoder, weights=weights))
    with startup_kit.acquire_lock():
        transport = CoordinatorTransport(startup_kit)
        with transport.link.open_connection():
            log.info(f"Study {study.hash}, at {card.host}:{card.port}.")
            return coordinate_study(study, method, transport, run_directory, progress)
