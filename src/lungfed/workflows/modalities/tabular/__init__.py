"""Clinical tables. The code for training is imported only when it is used."""

from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from lungfed.data.tables.clinical import is_clinical_table
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import Schema
from lungfed.errors import InputError
from lungfed.methods.config import MethodConfig
from lungfed.models.tabular.model import TableModel, parse_table_model
from lungfed.study import Study
from lungfed.workflows.modalities import encoders
from lungfed.workflows.modalities.base import Modality, StudyDataDescription, defer_method
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.tabular import reading
from lungfed.workflows.runs.config import RunConfig

if TYPE_CHECKING:
    from lungfed.methods.tabular_method import TableInputs
    from lungfed.workflows.modalities.tabular.loader import TableLoader


class TabularModality(Modality[TableDataset, TableModel]):
    name = TableModel.kind
    example_noun = TableModel.example_noun
    comparison_methods = ("mif-gbf", "pp-fne", "cf-ctn", "safam", "combined", "fedavg", "logistic")
    compares_all_methods_per_site = False  # Tables have many methods, and often many sites.
    has_robustness_analyses = True

    check_dataset = defer_method(f"{__name__}.reading:check_table")
    draft_study = defer_method(f"{__name__}.reading:draft_table_study")
    load_model = staticmethod(parse_table_model)
    predict_labelled_data = defer_method(f"{__name__}.prediction:predict_labelled_rows")
    predict_inputs = defer_method(f"{__name__}.prediction:predict_tables")

    def matches_data(self, path: Path) -> bool:
        return is_clinical_table(path)

    def matches_study(self, study: Study) -> bool:
        return bool(study.table)

    def load_dataset(self, config: RunConfig) -> TableLoader:
        from lungfed.workflows.modalities.tabular.loader import TableLoader

        return TableLoader(config)

    def validate_study(self, study: Study, method: MethodConfig) -> None:
        if not (table := study.table):
            raise InputError("A study of tables needs a [table] section.")
        if table.images:
            reading.refuse_images_with_noise(method)
        unbounded_names = [
            column.name
            for column in table.columns
            if column.categories is None and not column.range
        ]
        if method.budget and unbounded_names:
            names = ", ".join(unbounded_names[:10])
            raise InputError(f"With an epsilon, each numeric column needs a range: {names}.")
        if table.images and not method.spec.reads_image_column:
            raise InputError(f"{method.name} reads no images. Set images = false under [table].")
        encoders.require_encoder_section(study, table.images)

    def describe_study_inputs(
        self, study: Study, method: MethodConfig, options: DataOptions
    ) -> TableInputs:
        from lungfed.methods.tabular_method import TableInputs

        assert study.table
        if not study.encoder:
            options.refuse_options(reading.ENCODER_OPTIONS, "is for images")
        encoder = encoders.load_study_encoder(study, method, options) if study.encoder else None
        return TableInputs(
            encoder=encoder, schema=Schema.from_study(study), ranges=study.table.ranges
        )

    def describe_study_data(self, study: Study) -> StudyDataDescription:
        assert study.table
        column_names = ", ".join(column.name for column in study.table.columns)
        content = shorten(column_names, 400, placeholder="...")
        return StudyDataDescription(
            content + ", and an image" * study.table.images,
            "classes, columns, categories and ranges",
            "reconstruct patients' rows",
        )
