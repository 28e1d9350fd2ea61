"""Encoding labelled images once, for any number of runs."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from lungfed.data.images.features import ImageDataset
from lungfed.data.splitting.plan import SplitMode, make_split_plan
from lungfed.data.splitting.sites import SiteArrangement
from lungfed.methods.base import create_method
from lungfed.methods.config import MethodConfig
from lungfed.methods.image_method import ImageInputs
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.encoded_dataset import (
    EncodedDataset,
    encode_examples,
    estimate_window_count,
)
from lungfed.models.image.extraction import measure_seconds_per_window
from lungfed.models.image.feature_cache import open_feature_cache
from lungfed.text import format_duration
from lungfed.workflows.modalities import encoders
from lungfed.workflows.modalities.base import DatasetLoader
from lungfed.workflows.modalities.image.reading import read_study_images, read_training_images
from lungfed.workflows.runs.config import RunConfig
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset, partition_dataset

log = logging.getLogger(__name__)


def partition_images(
    images: EncodedDataset, sites: SiteArrangement, split: SplitMode, seed: int
) -> PartitionedDataset[ImageDataset]:
    plan = make_split_plan(images.examples, images.labels, images.groups, sites, split, seed)
    dataset = ImageDataset(
        len(images.labels),
        images.entries,
        plan.labels,
        plan.groups,
        plan.splits,
        images.cache.read_features,
    )
    digest = images.digest + "".join(label.model_dump_json() for label in images.labels)
    return partition_dataset(dataset, images.order, digest, plan, sites, images.problems)


class ImageLoader(DatasetLoader[ImageDataset]):
    def __init__(self, config: RunConfig) -> None:
        options = config.options
        if study := config.study:
            encoders.load_study_encoder(study, config.methods[0], options)
            options = encoders.apply_study_encoder(options, study)
            self._manifest, labels = read_study_images(config), study.classes
        else:
            self._manifest, labels = read_training_images(config.path, options, config.progress)
        super().__init__(config, self._manifest.examples, labels)
        encoder = encoders.load_encoder(options)
        window_count = estimate_window_count(len(self.examples))
        self._runtime = open_runtime(encoder, options.device, window_count, config.progress)
        self._load_full_encoder = cache(
            partial(encoders.choose_encoder, options.encoder, options.weights, is_full=True)
        )

    @cached_property
    def _images(self) -> EncodedDataset:
        feature_cache, config = self.enter_context(open_feature_cache(self._runtime)), self.config
        return encode_examples(
            self._manifest.examples,
            self.labels,
            feature_cache,
            config.progress,
            is_whole_study=not config.site_name,
        )

    def partition_dataset(
        self, sites: SiteArrangement, split: SplitMode, seed: int
    ) -> PartitionedDataset[ImageDataset]:
        dataset = partition_images(self._images, sites, split, seed)
        return replace(dataset, problems=[*self._manifest.problems, *dataset.problems])

    def describe_inputs(self, method: MethodConfig) -> ImageInputs:
        needs_full_encoder = encoders.needs_full_encoder(method)
        return ImageInputs(
            encoder=self._load_full_encoder() if needs_full_encoder else self._runtime.encoder,
            tile_microns=self._manifest.tile_microns,
            device=self.config.options.device,
            runtime_name=self._runtime.name,
            get_images=lambda: self._images,
        )

    def list_patient_ids(self) -> set[bytes]:
        return {
            example.groups[0].removeprefix("patient ").encode() if example.groups else digest
            for example, digest in zip(self._images.examples, self._images.digests, strict=True)
        }

    def log_time_estimate(self, methods: Sequence[MethodConfig]) -> None:
        # An estimate takes seconds to measure, so methods with equal hyperparameters share one.
        seconds = {}
        for key, config in {method.hyperparameters: method for method in methods}.items():
            trial_method = create_method(config, self.labels, 0, self.describe_inputs(config))
            seconds[key] = trial_method.estimate_seconds(self.examples)
        if training_seconds := sum(seconds[method.hyperparameters] for method in methods):
            # Each window is encoded twice: for its features, and for the frozen layers' output.
            window_count = 2 * estimate_window_count(len(self.examples))
            encoding_seconds = window_count * measure_seconds_per_window(self._runtime)
            log.info(
                f"Fine-tuning will take about {format_duration(training_seconds)}, or less if it "
                "stops early. If the images are not cached, encoding them first takes about "
                f"{format_duration(encoding_seconds)}."
            )
