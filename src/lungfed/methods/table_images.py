"""The `image` column of a table, for `pp-fne`, `cf-ctn` and `combined`.

The frozen encoder replaces the severity paper's convolutional network (eq. 18), since a few
thousand patients are too few to train one. `one-round` fits the principal axes of the encoder's
features, and the novelty threshold. Each site then appends each image's coordinates on those axes
to its row.
"""

from dataclasses import dataclass, replace

import numpy as np

from lungfed.arrays import Arrays
from lungfed.data.splitting.split import TEST, TRAIN, VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import IMAGE_VALUE_COUNT
from lungfed.errors import InputError
from lungfed.evaluation.counts import make_integer_term
from lungfed.federation.step import Federation, SiteSample, Step, Terms, define_step
from lungfed.methods import one_round
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.image.classifier import ImageClassifier
from lungfed.models.tabular.image_embedder import ImageEmbedder, embed_image


def add_image_columns(dataset: TableDataset) -> TableDataset:
    """Return `dataset` with image columns, which are NaN until `embed_images` fills them."""
    padding = [(0, 0), (0, IMAGE_VALUE_COUNT)]
    return replace(dataset, values=np.pad(dataset.values, padding, constant_values=np.nan))


@define_step("table_images.look", "")
def embed_images(dataset: TableDataset, message: Arrays) -> Terms:
    dataset.derived.clear()
    if not message:
        dataset.values[:, -IMAGE_VALUE_COUNT:] = np.nan
        return {}
    classifier, images = ImageClassifier.from_arrays(message), dataset.select_images()
    row_indices = np.flatnonzero(np.asarray(dataset.images))
    for row_index, split, (image, _) in zip(row_indices, images.splits, images, strict=True):
        embedding = embed_image(classifier, image, split != TEST)
        dataset.values[row_index, -IMAGE_VALUE_COUNT:] = embedding
    return {}


@define_step("table_images.count_images", "the number of patients who have an image")
def count_images(dataset: TableDataset, message: Arrays) -> Terms:
    splits = dataset.select_images().splits
    counts = np.array([(splits == split).sum() for split in (TRAIN, VALIDATION)])
    return {"images": make_integer_term(counts)}


def fit_embedder(federation: Federation, encoder: Encoder, class_count: int) -> ImageEmbedder:
    if not federation.sum(count_images, {})["images"].all():
        raise InputError("Too few patients have an image to learn from. Pass --ignore image.")
    head = one_round.fit_heads(
        _ImageFederation(federation), encoder.spec.features, np.zeros(class_count, bool)
    )
    federation.broadcast_state(embed_images, head.classifier.to_arrays())
    return ImageEmbedder(encoder, head.classifier)


def list_steps() -> list[Step]:
    return [count_images, embed_images, *map(_adapt_image_step, one_round.list_steps())]


def _adapt_image_step(step: Step) -> Step:
    return replace(step, function=lambda dataset, message: step(dataset.select_images(), message))


@dataclass
class _ImageFederation:
    """Adapts a federation of tables, so that image steps run on the tables' images."""

    tables: Federation

    def sum(self, step: Step, message: Arrays, sample: SiteSample | None = None) -> Arrays:
        return self.tables.sum(_adapt_image_step(step), message, sample)
