"""Reading a clinical table for training, for validation, and for drafting a study."""

from dataclasses import replace
from pathlib import Path

from lungfed.data.tables.clinical import (
    ClinicalData,
    ColumnOptions,
    compute_patient_indices,
    read_clinical_table,
)
from lungfed.data.tables.coarse_values import find_familiar_range
from lungfed.data.tables.schema import Schema
from lungfed.data.tables.validation import audit_table, group_rows
from lungfed.data.validation import raise_errors
from lungfed.errors import InputError
from lungfed.methods.config import MethodConfig
from lungfed.methods.registry import list_methods
from lungfed.models.tabular.model import TableModel
from lungfed.progress import Progress
from lungfed.workflows.modalities.base import StudyDraft
from lungfed.workflows.modalities.encoders import draft_encoder_section
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.validation import (
    ValidationReport,
    audit_image_files,
    build_validation_report,
)
from lungfed.workflows.runs.config import RunConfig

IMAGE_OPTIONS = ("groups", "malignant", "benign", "tile_microns", "pixel_microns", "max_tiles")
ENCODER_OPTIONS = ("encoder", "weights")


def read_training_table(config: RunConfig) -> ClinicalData:
    """Read the table at `config.path`. At a study's site, drop the rows of the other sites."""
    options, study = config.options, config.study
    options.refuse_options(IMAGE_OPTIONS, "is for images")
    reads_images = any(method.spec.reads_image_column for method in config.methods)
    column_options = options.column_options
    if study and study.table:
        reads_images, patient = study.table.images, options.patient or study.table.patient
        column_options = ColumnOptions(
            study.target,
            Schema.from_study(study).titles,
            missing=study.table.missing,
            patient=patient,
        )
    if not reads_images:
        options.refuse_options(ENCODER_OPTIONS, "is for images")
    table = read_clinical_table(config.path, column_options, reads_images, study, config.has_budget)
    if study:
        table = table.select(config.select_site_examples(table.rows))
        table = replace(table, rows=config.fill_patient_ids(table.rows))
    raise_errors(table.problems)
    return table


def check_table(
    path: Path, options: DataOptions, method_name: str | None, progress: Progress
) -> ValidationReport:
    options.refuse_options(IMAGE_OPTIONS, "is for images")
    specs = (spec for spec in list_methods(TableModel.kind) if spec.name == method_name)
    table = read_clinical_table(
        path, options.column_options, any(spec.reads_image_column for spec in specs)
    )
    images = table.list_images(path)
    row_indices = list(images)
    digests, file_problems = audit_image_files(list(images.values()), progress)
    groups, duplicates = group_rows(
        table, {row_indices[index]: (digest, digest) for index, digest in digests.items()}
    )
    problems = [*table.problems, *file_problems, *duplicates, *audit_table(table, groups)]
    report = build_validation_report(
        TableModel.kind, len(table.rows), table.rows, table.labels, groups, problems
    )
    return replace(report, schema=table.schema)


def draft_table_study(path: Path, options: DataOptions, method: MethodConfig) -> StudyDraft:
    options.refuse_options(IMAGE_OPTIONS, "is for images")
    table = read_clinical_table(path, options.column_options, method.spec.reads_image_column)
    raise_errors(table.problems)
    schema, ranges = table.schema, find_familiar_ranges(table)
    columns = [
        column.model_dump() | {"range": value_range}
        for column, value_range in zip(schema.columns, ranges, strict=True)
    ]
    sections = {
        "target": schema.target,
        "table": {
            **schema.model_dump(include={"patient", "missing", "images"}),
            "columns": columns,
        },
        "encoder": draft_encoder_section(options, method) if schema.images else None,
    }
    return StudyDraft(sections, table.rows, table.labels, table.problems)


def find_familiar_ranges(table: ClinicalData) -> tuple[tuple[float, float] | None, ...]:
    patient_ids = compute_patient_indices(table.rows)
    return tuple(
        find_familiar_range(values, patient_ids) if column.categories is None else None
        for column, values in zip(table.schema.columns, table.values.T, strict=True)
    )


def refuse_images_with_noise(method: MethodConfig) -> None:
    if method.budget:
        raise InputError(
            "A table's images are projected on axes that are computed from exact sums, so "
            "--epsilon cannot protect them. Exclude them with --ignore image."
        )
