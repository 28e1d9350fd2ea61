"""A site's images, as inputs for the fine-tuning rounds and for the calibration after them."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from lungfed.arrays import Array
from lungfed.data.images.features import ImageDataset, ImageFeatures, quantise_features
from lungfed.data.splitting.split import TEST
from lungfed.federation.checkpoints import SiteStateStore
from lungfed.hyperparameters import FineTuningRecipe
from lungfed.models.encoders.runtime import Device, open_runtime
from lungfed.models.image.augmentation import augment_batch
from lungfed.models.image.encoded_dataset import EncodedDataset, estimate_window_count
from lungfed.models.image.extraction import compute_training_rows, compute_view_indices
from lungfed.models.image.feature_cache import FeatureStore
from lungfed.models.image.input_cache import THREADS, InputCache, open_input_cache
from lungfed.models.image.tunable import TunableEncoder
from lungfed.models.trainable import Objective, Trainable
from lungfed.progress import Progress
from lungfed.threads import map_in_threads


@dataclass
class FineTuningContext:
    """One machine's network and caches. The sites of a simulation share one instance."""

    network: Trainable[TunableEncoder]
    recipe: FineTuningRecipe
    inputs: InputCache
    keys: Mapping[int, bytes]  # Maps each image ID of a dataset to its key in `inputs`.
    cached_digest: str  # The digest of the encoder whose features `read_cached` returns.
    read_cached: Callable[[int], ImageFeatures]
    scratch_store: FeatureStore  # Holds the features of any other encoder.
    progress: Progress
    _adopted_digest: str | None = field(default=None, init=False)

    def read_features(self, image: int) -> ImageFeatures:
        """Return the features of `image` from the encoder that was last adopted."""
        if self._adopted_digest in (None, self.cached_digest):
            return self.read_cached(image)
        return self.scratch_store.read_features(self.scratch_store.find_entry(image))

    def adopt_weights(self, dataset: ImageDataset) -> None:
        """Encode the images of `dataset` with the network's current weights."""
        digest = self.network.module.export_encoder().digest
        if digest != self._adopted_digest:
            self._adopted_digest = digest
            self.scratch_store.clear()
        if digest == self.cached_digest:
            return
        images = zip(dataset.images.tolist(), dataset.splits.tolist(), strict=True)
        for image, split in self.progress(images, "Encoding a site's images", len(dataset)):
            if not self.scratch_store.find_entry(image):
                features = self._encode_image(self.keys[image], with_views=split != TEST)
                self.scratch_store.put_features(image, features)

    def restore_pretrained(self) -> None:
        self._adopted_digest = None

    def move_to_device(self, arrays: Sequence[Array]) -> tuple[Tensor, ...]:
        return tuple(torch.from_numpy(array).to(self.network.device) for array in arrays)

    def _encode_image(self, key: bytes, with_views: bool) -> ImageFeatures:
        layout, batch_size = self.inputs.read_layout(key), self.recipe.batch_size
        window_count = len(layout.levels)
        if with_views:
            window_count = compute_view_indices(layout.levels, layout.has_quality_issue).max() + 1
        encoded = []
        for start in range(0, window_count, batch_size):
            indices = range(window_count)[start : start + batch_size]
            contents = [self.inputs.read_input(key, index) for index in indices]
            inputs = self.move_to_device(self.inputs.unpack_batch(contents))
            features = self.network.run_inference(self.network.module.compute_features, inputs)
            encoded.append(quantise_features(features, saturate=True))
        windows, rows = compute_training_rows(
            np.concatenate(encoded), layout.levels, layout.has_quality_issue
        )
        return ImageFeatures(**vars(layout), windows=windows, rows=rows, signature=b"")


@contextmanager
def open_fine_tuning_context(
    images: EncodedDataset,
    network: Trainable[TunableEncoder],
    recipe: FineTuningRecipe,
    device: Device,
    progress: Progress,
) -> Iterator[FineTuningContext]:
    """Cache the network's inputs for all `images`, and yield this machine's shared context."""
    frozen_layers, spec = network.module.frozen_layers, network.module.spec
    window_count = estimate_window_count(len(images.examples))
    frozen = None
    if frozen_layers:
        frozen = frozen_layers, open_runtime(frozen_layers.encoder, device, window_count, progress)
    # An unnamed SQLite database is a private file, deleted even if the process is killed.
    with open_input_cache(spec, frozen) as inputs, closing(sqlite3.connect("")) as connection:
        keys = inputs.add_files([example.file for example in images.examples], progress)
        key_by_entry = dict(zip(images.entries.tolist(), keys, strict=True))
        digest, read_cached = images.cache.runtime.encoder.digest, images.cache.read_features
        store = FeatureStore(connection, spec.features)
        yield FineTuningContext(
            network, recipe, inputs, key_by_entry, digest, read_cached, store, progress
        )


@dataclass(frozen=True)
class ImageLearner(ImageDataset):
    """An image dataset that implements `gradient_descent.PatientLearner`."""

    context: FineTuningContext
    state_store: SiteStateStore
    seed: tuple[int, ...]

    @property
    def network(self) -> Trainable[TunableEncoder]:
        return self.context.network

    @property
    def schedule(self) -> FineTuningRecipe:
        return self.context.recipe

    def iterate_batches(
        self, examples: Sequence[Array], rng: np.random.Generator | None
    ) -> Iterator[tuple[Tensor, ...]]:
        """Yield batches with one window per image, so that large images get no extra weight."""
        context, recipe = self.context, self.schedule
        # Separate generators make the result independent of how many batches are prefetched.
        window_rng, augmentation_rng = rng.spawn(2) if rng else (None, None)
        contents = (
            [self._read_window(image, window_rng) for image in self.images[indices]]
            for indices in examples
        )
        arrays = map_in_threads(context.inputs.unpack_batch, contents, THREADS)
        description = "Training at a site" if rng else "Assessing a site's images"
        for batch in context.progress(arrays, description, len(examples)):
            inputs = context.move_to_device(batch)
            if augmentation_rng and recipe.has_augmentation:
                inputs = (augment_batch(inputs[0], recipe, augmentation_rng),)
            yield inputs

    def iterate_patient_gradients(
        self, patients: Sequence[Array], objective: Objective
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Yield each patient's gradient as one batch's, which avoids per-image gradient copies."""
        for indices, inputs in zip(patients, self.iterate_batches(patients, None), strict=True):
            loss = self.network.compute_gradient(inputs, self.labels[indices], objective)
            yield self.network.gradient[None], loss[None]

    def _read_window(self, image: int, rng: np.random.Generator | None) -> bytes:
        inputs, key = self.context.inputs, self.context.keys[image]
        layout = inputs.read_layout(key)
        view_indices = compute_view_indices(layout.levels, layout.has_quality_issue)
        if rng is None:
            return inputs.read_input(key, view_indices[0, view_indices.shape[1] // 2])
        candidates = view_indices.ravel() if self.schedule.views else view_indices[0]
        return inputs.read_input(key, rng.choice(candidates))
