"""Histopathology images and slides. The code for training is imported only when it is used."""

from pathlib import Path
from typing import TYPE_CHECKING

from lungfed.data.images.features import ImageDataset
from lungfed.models.image.model import ImageModel, parse_image_model
from lungfed.study import Study
from lungfed.workflows.modalities import encoders
from lungfed.workflows.modalities.base import Modality, StudyDataDescription, defer_method
from lungfed.workflows.modalities.options import DataOptions

if TYPE_CHECKING:
    from lungfed.methods.config import MethodConfig
    from lungfed.methods.image_method import ImageInputs
    from lungfed.workflows.modalities.image.loader import ImageLoader
    from lungfed.workflows.runs.config import RunConfig


class ImageModality(Modality[ImageDataset, ImageModel]):
    name = ImageModel.kind
    example_noun = ImageModel.example_noun
    comparison_methods = ("one-round", "fedavg")

    check_dataset = defer_method(f"{__name__}.reading:check_images")
    draft_study = defer_method(f"{__name__}.reading:draft_image_study")
    load_model = staticmethod(parse_image_model)
    predict_labelled_data = defer_method(f"{__name__}.prediction:predict_labelled_images")
    predict_inputs = defer_method(f"{__name__}.prediction:predict_case")

    def matches_data(self, path: Path) -> bool:
        return False  # The default modality gets all data that no other modality matches.

    def matches_study(self, study: Study) -> bool:
        return not study.table

    def load_dataset(self, config: RunConfig) -> ImageLoader:
        from lungfed.workflows.modalities.image.loader import ImageLoader

        return ImageLoader(config)

    def validate_study(self, study: Study, method: MethodConfig) -> None:
        encoders.require_encoder_section(study, reads_images=True)

    def describe_study_inputs(
        self, study: Study, method: MethodConfig, options: DataOptions
    ) -> ImageInputs:
        from lungfed.methods.image_method import ImageInputs

        encoder = encoders.load_study_encoder(study, method, options)
        return ImageInputs(encoder=encoder, tile_microns=study.tile_microns)

    def describe_study_data(self, study: Study) -> StudyDataDescription:
        return StudyDataDescription(
            "Histopathology images", "classes", "tell whose images took part, and their class"
        )
