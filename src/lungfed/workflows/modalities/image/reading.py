"""Reading labelled images for training, for validation, and for drafting a study."""

from dataclasses import replace
from pathlib import Path

from lungfed.data.images.labelled import read_labelled_images
from lungfed.data.images.validation import find_class_errors, find_class_warnings, make_labels
from lungfed.data.manifest import ImageManifest
from lungfed.data.rare_classes import find_rare_classes
from lungfed.data.splitting.plan import find_groups
from lungfed.data.validation import raise_errors
from lungfed.methods.config import MethodConfig
from lungfed.models.image.model import ImageModel
from lungfed.progress import Progress, ignore_progress
from lungfed.study import Label
from lungfed.workflows.modalities.base import StudyDraft
from lungfed.workflows.modalities.encoders import draft_encoder_section
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.validation import (
    ValidationReport,
    audit_image_files,
    build_validation_report,
)
from lungfed.workflows.runs.config import RunConfig

_TABLE_OPTIONS = ("ignore", "categorical", "missing", "order", "patient", "columns")


def read_training_images(
    path: Path, options: DataOptions, progress: Progress
) -> tuple[ImageManifest, tuple[Label, ...]]:
    """Return the images and their classes, or raise `InputError` if they cannot be trained on."""
    manifest = _read_images(path, options, progress)
    raise_errors([*manifest.problems, *find_class_errors(manifest.examples)])
    return manifest, make_labels(manifest.examples, options.malignant, options.benign)


def read_study_images(config: RunConfig) -> ImageManifest:
    """Return the images of the site in `config`, or of all sites, with the study's class names."""
    study, options = config.study, config.options
    assert study
    options.refuse_options(_TABLE_OPTIONS, "is for clinical tables")
    tiling = replace(options, tile_microns=study.tile_microns, max_tiles=study.max_tiles).tiling
    manifest = read_labelled_images(
        config.path, study.target, options.groups, tiling, config.progress, None
    )
    raise_errors(manifest.problems)
    indices = config.select_site_examples(manifest.examples)
    examples = [manifest.examples[index] for index in indices]
    class_names = study.map_class_names({example.label for example in examples})
    examples = [replace(example, label=class_names[example.label]) for example in examples]
    return replace(manifest, examples=config.fill_patient_ids(examples))


def check_images(
    path: Path, options: DataOptions, method_name: str | None, progress: Progress
) -> ValidationReport:
    manifest = _read_images(path, options, progress)
    digests, file_problems = audit_image_files(manifest.examples, progress)
    examples = [manifest.examples[index] for index in digests]
    labels = make_labels(manifest.examples, options.malignant, options.benign)
    groups, errors = find_groups(examples, list(digests.values())), find_class_errors(examples)
    problems = [
        *manifest.problems,
        *file_problems,
        *errors,
        *find_class_warnings(examples, groups.tolist(), labels),
    ]
    return build_validation_report(
        ImageModel.kind,
        len(manifest.examples),
        examples,
        labels,
        groups,
        problems,
        can_split=not errors,
    )


def draft_image_study(path: Path, options: DataOptions, method: MethodConfig) -> StudyDraft:
    manifest, labels = read_training_images(path, options, ignore_progress)
    sections = {
        "target": options.target,
        "tile_microns": manifest.tile_microns,
        "max_tiles": options.max_tiles,
        "encoder": draft_encoder_section(options, method),
    }
    return StudyDraft(sections, manifest.examples, labels, manifest.problems)


def _read_images(path: Path, options: DataOptions, progress: Progress) -> ImageManifest:
    options.refuse_options(_TABLE_OPTIONS, "is for clinical tables")
    manifest = read_labelled_images(path, options.target, options.groups, options.tiling, progress)
    # Keep rare classes in this case, since the class error is the more informative message.
    if find_class_errors(manifest.examples):
        return manifest
    rare_classes, problems = find_rare_classes(manifest.examples)
    examples = [example for example in manifest.examples if example.label not in rare_classes]
    return replace(manifest, examples=examples, problems=[*manifest.problems, *problems])
