"""Shared code of the image methods."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lungfed.data.images.features import ImageDataset
from lungfed.evaluation.steps import Evaluator
from lungfed.federation.step import Federation
from lungfed.methods.base import InputSpec, Method, RunContext
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.encoders.runtime import Device
from lungfed.models.image.classifier import ImageClassifier
from lungfed.models.image.encoded_dataset import EncodedDataset
from lungfed.models.image.model import ImageModel


@dataclass(frozen=True, kw_only=True)
class ImageInputs(InputSpec):
    evaluator = Evaluator(
        ImageClassifier,
        "testing.count_outcomes",
        "testing.count_spread",
        "private_testing.noisy_image_outcomes",
        "private_calibration.image_confidence",
    )

    encoder: Encoder
    tile_microns: float | None = None
    # The remaining fields are set only on a machine that holds images.
    device: Device = "cpu"
    runtime_name: str = ""  # The runtime that computes the frozen encoder's features.
    get_images: Callable[[], EncodedDataset] | None = None


@dataclass(frozen=True)
class FittedHead:
    classifier: ImageClassifier
    ridges: tuple[float, ...]  # One for each head that was solved in closed form.
    temperatures: tuple[float, ...]


class ImageMethod(Method[ImageDataset, ImageModel, ImageInputs]):
    @property
    def is_malignant(self) -> NDArray[np.bool_]:
        """Whether each class is malignant."""
        return np.array([label.nature == "malignant" for label in self.labels])

    def describe_model(self, federation: Federation, model: ImageModel) -> dict[str, Any]:
        return {
            "encoder": model.encoder.spec.origin,
            "sure_from": float(model.classifier.min_confidence),
        }

    def build_model(
        self,
        head: FittedHead,
        encoder: Encoder,
        runtime_name: str,
        context: RunContext,
        **fields: Any,
    ) -> ImageModel:
        """Build the model from `head` and `encoder`. `fields` set further `Provenance` fields."""
        provenance = self.build_provenance(
            context,
            runtime="each site's own runtime" if context.study else runtime_name,
            tile_microns=self.inputs.tile_microns,
            ridges=head.ridges,
            temperatures=head.temperatures,
            **fields,
        )
        return ImageModel(self.labels, head.classifier, provenance, encoder)
