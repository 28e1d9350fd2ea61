"""A low-dimensional embedding of a patient's image, used as extra columns of a table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lungfed.data.images.features import ImageFeatures
from lungfed.data.images.windows import select_coarsest_windows
from lungfed.data.tables.schema import IMAGE_AXIS_COUNT
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.image.classifier import ImageClassifier, normalise_features, project_rows


@dataclass(frozen=True)
class ImageEmbedder:
    encoder: Encoder
    classifier: ImageClassifier  # Only its principal components and novelty score are used.


def embed_image(
    classifier: ImageClassifier, image: ImageFeatures, is_trusted: bool = False
) -> NDArray[np.float32]:
    """Return a flag for an unfamiliar `image`, followed by its principal-component coordinates.

    Training and validation images are passed with `is_trusted`, which clears the flag. A set flag
    is therefore always outside the training range.
    """
    coarsest = select_coarsest_windows(image.levels, image.has_quality_issue)
    row = image.windows[coarsest].mean(axis=0, keepdims=True)
    normalised = normalise_features(row, classifier.mean, classifier.scale)[0]
    coordinates = project_rows(normalised, classifier.components[::-1][:IMAGE_AXIS_COUNT])[0]
    is_unfamiliar = not is_trusted and classifier.assess_image(image).status == "unfamiliar"
    padding = (0, IMAGE_AXIS_COUNT - len(coordinates))
    return np.pad(np.r_[is_unfamiliar, coordinates], padding).astype(np.float32)
