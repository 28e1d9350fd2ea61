"""Grouping a clinical table's rows and encoding its images once, for any number of runs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lungfed.arrays import Array, compute_checksum
from lungfed.data.splitting.plan import SplitMode, make_split_plan
from lungfed.data.splitting.sites import SiteArrangement
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.validation import audit_table, group_rows, group_rows_by_site
from lungfed.evaluation.robustness import measure_accuracy_drops
from lungfed.hyperparameters import Setting
from lungfed.methods import table_images
from lungfed.methods.config import MethodConfig
from lungfed.methods.tabular_method import TableInputs
from lungfed.migrations.run_identity import migrate_table_identity
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.encoded_dataset import encode_examples, estimate_window_count
from lungfed.models.image.feature_cache import open_feature_cache
from lungfed.models.tabular.model import TableModel
from lungfed.workflows.modalities import encoders
from lungfed.workflows.modalities.base import DatasetLoader
from lungfed.workflows.modalities.tabular import reading
from lungfed.workflows.runs.config import RunConfig
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset, partition_dataset


class TableLoader(DatasetLoader[TableDataset]):
    def __init__(self, config: RunConfig) -> None:
        options, study, progress = config.options, config.study, config.progress
        if study and study.encoder:
            encoders.load_study_encoder(study, config.methods[0], options)
            options = encoders.apply_study_encoder(options, study)
        table = reading.read_training_table(config)
        super().__init__(config, table.rows, table.labels)
        self._table, self._problems = table, [*table.problems]
        self._encoded_images, row_images = None, {}
        self._image_entries = np.zeros(
            len(table.rows), int
        )  # Feature cache entries; 0 means no image.
        if table.schema.images:
            images = table.list_images(config.path)
            encoder = encoders.load_encoder(options)
            window_count = estimate_window_count(len(images))
            runtime = open_runtime(encoder, options.device, window_count, progress)
            cache = self.enter_context(open_feature_cache(runtime))
            self._encoded_images = encoded = encode_examples(
                list(images.values()), (), cache, progress, is_whole_study=False
            )
            row_indices = np.array(list(images), int)[encoded.indices].tolist()
            self._image_entries[row_indices] = encoded.entries
            digests_and_groups = zip(encoded.digests, encoded.groups.tolist(), strict=True)
            row_images = dict(zip(row_indices, digests_and_groups, strict=True))
            self._problems += encoded.problems
        # The sites of a real study cannot compare their rows, so neither does its simulation.
        find_groups = group_rows_by_site if config.uses_real_sites(table.rows) else group_rows
        self._groups, duplicates = find_groups(table, row_images)
        self._problems += [*duplicates, *audit_table(table, self._groups)]

    def list_patient_ids(self) -> set[bytes]:
        return {
            row.groups[0].encode() if row.groups else values.tobytes()
            for row, values in zip(self._table.rows, self._table.values, strict=True)
        }

    def partition_dataset(
        self, sites: SiteArrangement, split: SplitMode, seed: int
    ) -> PartitionedDataset[TableDataset]:
        table = self._table
        plan = make_split_plan(table.rows, table.labels, self._groups, sites, split, seed)
        groups = plan.groups
        dataset = TableDataset(len(table.labels), table.values, plan.labels, groups, plan.splits)
        order = np.lexsort((np.nansum(table.values, axis=1), plan.labels, groups))
        if encoded := self._encoded_images:
            dataset = replace(
                dataset, images=self._image_entries, features=encoded.cache.read_features
            )
        digest = self._compute_digest(order)
        return partition_dataset(dataset, order, digest, plan, sites, self._problems)

    def describe_inputs(self, method: MethodConfig) -> TableInputs:
        schema, study = self._table.schema, self.config.study
        if self._encoded_images and method.spec.reads_image_column:
            reading.refuse_images_with_noise(method)
            return TableInputs(encoder=self._encoded_images.cache.runtime.encoder, schema=schema)
        schema = schema.model_copy(update={"images": False})
        if not method.budget:
            return TableInputs(schema=schema)
        if study and study.table:
            return TableInputs(schema=schema, ranges=study.table.ranges)
        return TableInputs(schema=schema, ranges=reading.find_familiar_ranges(self._table))

    def migrate_identity(
        self, dataset: PartitionedDataset[TableDataset], stored: Mapping[str, Setting]
    ) -> Mapping[str, Setting]:
        def compute_digest(excluded_fields: set[str]) -> str:
            content_digest = self._compute_digest(dataset.order, excluded_fields)
            return replace(dataset, content_digest=content_digest).digest

        return migrate_table_identity(stored, compute_digest)

    def measure_accuracy_drops(
        self, model: TableModel, dataset: PartitionedDataset[TableDataset], seed: int
    ) -> Array:
        rows = dataset.all_examples
        if model.image_embedder:
            rows = table_images.add_image_columns(rows)
            table_images.embed_images(rows, model.image_embedder.classifier.to_arrays())
        return measure_accuracy_drops(rows, model.classifier, len(model.schema.columns), seed)

    def _compute_digest(self, order: Array, excluded_fields: set[str] | None = None) -> str:
        table = self._table
        content = table.schema.model_dump_json(exclude=excluded_fields)
        content += "".join(label.model_dump_json() for label in table.labels)
        if encoded := self._encoded_images:
            digests = dict(zip(encoded.entries.tolist(), encoded.digests, strict=True))
            entries = self._image_entries[order].tolist()
            content += "".join(digests.get(entry, b"-").hex() for entry in entries)
        return compute_checksum(content, {"values": table.values[order]})
