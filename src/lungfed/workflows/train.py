"""Training with all sites simulated on one machine."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from lungfed.data.splitting.plan import SplitMode, check_split
from lungfed.data.validation import make_warnings
from lungfed.hyperparameters import Setting, refuse_given_options
from lungfed.methods.config import configure_method
from lungfed.models.encoders.runtime import Device
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath
from lungfed.study import parse_budget
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import find_data_modality
from lungfed.workflows.runs.config import RunConfig
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.runs.preparation import prepare_run
from lungfed.workflows.runs.recording import Run, log_warnings
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset
from lungfed.workflows.simulation.runner import run_simulation
from lungfed.workflows.study.validation import configure_study_run, read_study

# The data options that each site sets for itself. A study file sets all the others.
_SITE_OPTIONS = ("groups", "patient", "pixel_microns", "encoder", "weights", "device")


def train(
    data: StrPath,
    out: StrPath,
    *,
    study: StrPath | None = None,
    method: str | None = None,
    recipe: str | None = None,
    sites: int | None = None,
    partition: str | None = None,
    groups: StrPath | None = None,
    target: str | None = None,
    split: SplitMode = "auto",
    seed: int = 0,
    epsilon: float | None = None,
    delta: float | None = None,
    malignant: Collection[str] = (),
    benign: Collection[str] = (),
    tile_microns: float | None = None,
    pixel_microns: float | None = None,
    max_tiles: int | None = None,
    columns: Collection[str] = (),
    ignore: Collection[str] = (),
    categorical: Collection[str] = (),
    missing: Collection[str] = (),
    order: Sequence[str] = (),
    patient: str | None = None,
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
    description: str = "",
    device: Device = "auto",
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = ignore_progress,
    **settings: Setting,
) -> Run:
    """Simulate federated training with secure aggregation, test the model, and write the run.

    Args:
        data: A directory or zip of class directories, a manifest, or a clinical table.
        out: The output directory, for the model, metrics, report and checkpoints.
        study: A study file to simulate. It sets all options except `partition`, `groups`,
            `patient`, `pixel_microns`, `encoder`, `weights`, `device`, `resume` and `overwrite`.
        method: The method's name. The default is `one-round` for images and `mif-gbf` for tables.
        recipe: The preset of fine-tuning hyperparameters, `default` or `paper`.
        sites: The number of sites to simulate, 5 by default. 1 trains on the pooled data.
        partition: How examples are assigned to sites: `iid`, `skewed`, `dirichlet:ALPHA` or `site`.
            The default is `site` if the `site` column names three or more sites (and as many as
            `sites`, if that is set), and otherwise `iid`.
        groups: For images, a table that maps each `file` to a `group`, such as its patient.
        target: The column of a table or manifest that holds the classes.
        split: How examples are split into training, validation and test sets. `auto` keeps the
            data's split if it has one. `given` and `random` can leak a patient across splits.
            `grouped` splits by group, and `hashed` by a hash of each patient ID.
        seed: The seed for the split, the partition and training. It never seeds keys.
        epsilon: If set, train with differential privacy for each patient, with this epsilon.
        delta: The delta of that guarantee, 1e-5 by default. It requires `epsilon`.
        malignant: For images, the malignant classes. By default they are inferred from the names.
        benign: For images, the benign classes. By default they are inferred from the names.
        tile_microns: The side of a slide's tile or of an image. For slides the default is 112.
        pixel_microns: The pixel size of slides that do not state one.
        max_tiles: The maximum number of slide tiles for each patient and class, 200 by default.
        columns: A table's feature columns. If any is named, no others are used.
        ignore: A table's columns to exclude.
        categorical: A table's numeric columns to treat as categories.
        missing: Additional cell values that mark a missing value in a table, such as "-99".
        order: A table's classes, from the mildest to the most severe.
        patient: A table's column of patient IDs, if it is not `patient_id`.
        encoder: A timm model, `hf-hub:OWNER/NAME`, a safetensors file or a lungfed model file. The
            default is the bundled model's encoder.
        weights: A local weights file for the architecture that `encoder` names.
        description: A note for the model card and the report.
        device: `cpu`, `cuda`, or `auto`, which uses CUDA for large jobs if it is available.
        resume: Whether to continue an interrupted run in `out`.
        overwrite: Whether to replace an existing run in `out`.
        progress: A callback that reports the progress of long loops.
        **settings: The method's hyperparameters, named as in `lungfed.hyperparameters`.

    Returns:
        The run: its directory, model, record of metrics, and warnings.

    Raises:
        InputError: If the data has errors; an option is invalid, conflicts with `study` or does not
            apply to the data; a required extra is missing; or `out` is not writable or holds a run
            that may not be resumed or replaced.
        LungfedError: If training fails, for example by diverging or by exhausting GPU memory.
    """
    options = DataOptions.from_arguments(locals())
    directory = RunDirectory(Path(out), resume, overwrite)
    settings = {"recipe": recipe, **settings}
    if study:
        study_options = {
            "epsilon": epsilon,
            "delta": delta,
            "method": method,
            "sites": sites,
            "seed": seed or None,
            "split": None if split == "auto" else split,
            "description": description or None,
        }
        reason = "is set by the study file"
        refuse_given_options(study_options | settings, reason)
        options.refuse_options([key for key in vars(options) if key not in _SITE_OPTIONS], reason)
        parsed_study = read_study(study)
        config = configure_study_run(
            parsed_study, data, options, progress=progress, partition=partition
        )
        split, seed, description = parsed_study.split, parsed_study.seed, parsed_study.description
    else:
        modality, budget = find_data_modality(Path(data), [method]), parse_budget(epsilon, delta)
        method_config = configure_method(
            method or None, modality.name, settings, budget, is_single_site=sites == 1
        )
        check_split(split, [seed])
        methods = [method_config, *filter(None, [method_config.without_noise])]
        config = RunConfig(
            Path(data), modality, methods, options, progress, partition=partition, site_count=sites
        )
    directory.require_available()
    with prepare_run(config, split, seed) as run:
        if config.study:
            min_patients = config.study.privacy.min_patients
            run = replace(run, dataset=_warn_of_small_sites(run.dataset, min_patients))
        log_warnings(run.dataset.problems)
        return run_simulation(run, directory, description, has_baselines=True)


def _warn_of_small_sites(dataset: PartitionedDataset, min_patients: int) -> PartitionedDataset:
    """Return `dataset` with a warning about the sites that have under `min_patients` patients."""
    names = [
        name for name in dataset.site_masks if dataset.count_training_groups(name) < min_patients
    ]
    warnings = make_warnings(
        f"Sites with under {min_patients} training patients would refuse to participate", names
    )
    return replace(dataset, problems=[*dataset.problems, *warnings])
