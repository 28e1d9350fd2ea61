"""A model of images: an encoder, and a classifier of its features."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lungfed.arrays import Arrays, select_by_prefix
from lungfed.errors import ModelFileError
from lungfed.models.base import Model, ModelCard
from lungfed.models.encoders.encoder import Encoder, EncoderSpec
from lungfed.models.image.classifier import ImageClassifier
from lungfed.models.serialization import read_model_file
from lungfed.storage import StrPath


class ImageCard(ModelCard):
    kind: Literal["images"] = "images"
    encoder: EncoderSpec


@dataclass(frozen=True)
class ImageModel(Model[ImageClassifier]):
    kind = example_noun = "images"

    encoder: Encoder

    def build_card(self) -> ImageCard:
        return ImageCard(labels=self.labels, provenance=self.provenance, encoder=self.encoder.spec)

    def group_tensors(self) -> Mapping[str, Arrays]:
        return {"encoder": self.encoder.weights, "classifier": self.classifier.to_arrays()}


def parse_image_model(content: dict[str, Any], tensors: Arrays) -> ImageModel:
    card = ImageCard.model_validate(content)
    encoder, classifier = parse_image_tensors(card.encoder, len(card.labels), tensors)
    return ImageModel(card.labels, classifier, card.provenance, encoder)


def parse_image_tensors(
    spec: EncoderSpec, class_count: int, tensors: Arrays
) -> tuple[Encoder, ImageClassifier]:
    classifier = ImageClassifier.from_arrays(select_by_prefix("classifier", tensors))
    shape, expected_shape = classifier.weights.shape, (2, class_count, spec.features)
    if shape != expected_shape:
        raise ValueError(f"classifier.weights has the shape {shape}; expected {expected_shape}.")
    return Encoder(spec, select_by_prefix("encoder", tensors)), classifier


def load_image_model(source: StrPath | None) -> ImageModel:
    def parse_model(content: dict[str, Any], tensors: Arrays) -> ImageModel:
        if content["kind"] != ImageModel.kind:
            raise ModelFileError(
                f"{source} is a model of {content['kind']} data, and one of images is needed."
            )
        return parse_image_model(content, tensors)

    return read_model_file(source, parse_model)
