"""The coordinator's side of a real study, over any transport."""

import logging
import shutil

from lungfed.data.splitting.plan import SplitSummary, require_every_split
from lungfed.evaluation.records import RunRecord, SiteRecord
from lungfed.evaluation.split_statistics import collect_split_statistics
from lungfed.federation.checkpoints import Checkpoint
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.journal import Journal
from lungfed.federation.transport import Transport
from lungfed.methods.base import Method
from lungfed.progress import Progress
from lungfed.study import Guarantee, Study
from lungfed.workflows.modalities.registry import load_model
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.runs.recording import Run, finish_run, record_run
from lungfed.workflows.study.validation import describe_agreement, make_roster

log = logging.getLogger(__name__)

# With differential privacy, the sites do not release the sizes of their splits.
_UNRELEASED_SPLIT = SplitSummary(
    kind="hashed", grouped_by="declared", examples={}, groups={}, left_out=0, leaked=0
)


def coordinate_study(
    study: Study, method: Method, transport: Transport, directory: RunDirectory, progress: Progress
) -> Run:
    """Wait for all sites, train and test `method`, write the run, and send each site the model."""
    directory.require_available()
    directory = directory.claim_checkpoints({"study": study.hash})
    delivery = Checkpoint(directory.delivery_file)
    delivery_state = delivery.load()
    if delivery_state and not delivery_state[1]["unserved"]:
        log.info("This study has finished, and every site has its model.")
        record = RunRecord.model_validate_json(directory.metrics.read_bytes())
        return Run(directory, load_model(directory.model), record, [])

    coordinator = Coordinator(make_roster(study), transport, describe_agreement(study))
    coordinator.fix_contributors(study.roster)
    federation, traffic = Journal(coordinator, directory.journal_directory), coordinator.traffic
    if budget := study.privacy.budget:
        split, guarantee = _UNRELEASED_SPLIT, Guarantee(**budget.model_dump())
    else:
        split, guarantee = collect_split_statistics(federation), None
        require_every_split(split, len(study.labels))
        log.info(f"The sites have {split.examples['train']:,} examples to train on.")
    training_count = split.examples.get("train", 0)
    context = directory.create_context(
        progress,
        description=study.description,
        split=split.kind,
        training_examples=training_count,
        study=study.hash,
        privacy=guarantee,
    )
    result = method.fit_model(federation, context)
    fields = method.test_model(federation, result.model)
    fields |= {"rehearsal": False, "partition": "site", "split": split}
    sites = [SiteRecord(name=name, bytes_sent=traffic.sent[name]) for name in study.roster]
    record, problems = record_run(method, result, sites, traffic, [], **fields)
    run = finish_run(directory, result, record, problems)

    pending_sites = delivery_state[1]["unserved"] if delivery_state else list(study.roster)
    while pending_sites:
        delivered_sites = coordinator.deliver_model(result.file_content, pending_sites)
        pending_sites = [name for name in pending_sites if name not in delivered_sites]
        delivery.save({}, {"unserved": pending_sites})
        if pending_sites and study.privacy.changing_roster and not delivery_state:
            log.warning(
                f"{', '.join(pending_sites)} did not get the model. To deliver it, run "
                "the same command with --resume."
            )
            return run
        if pending_sites:
            log.info("The run is written. Waiting to deliver the model to the remaining sites.")
            transport.wait_for_sites(pending_sites)
    shutil.rmtree(directory.journal_directory)
    return run
