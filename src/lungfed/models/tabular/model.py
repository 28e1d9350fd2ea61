"""A model of clinical tables: its schema, classifier and optional image embedder."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from lungfed.arrays import Arrays, select_by_prefix
from lungfed.data.tables.schema import Schema
from lungfed.extras import require_extra
from lungfed.models.base import Model, ModelCard
from lungfed.models.encoders.encoder import EncoderSpec
from lungfed.models.image.model import parse_image_tensors
from lungfed.models.tabular.image_embedder import ImageEmbedder

if TYPE_CHECKING:
    # Used in the quoted type argument of `TableModel`'s base class.
    from lungfed.models.tabular.tabular_classifier import TabularClassifier  # noqa: F401


class TableCard(ModelCard):
    kind: Literal["table"] = "table"
    table: Schema
    encoder: EncoderSpec | None = None  # Set if the model reads the `image` column.


@dataclass(frozen=True)
class TableModel(Model["TabularClassifier"]):
    kind = "table"
    example_noun = "rows"
    has_ordered_classes = True

    schema: Schema
    image_embedder: ImageEmbedder | None = None  # Set if the model reads the `image` column.

    def build_card(self) -> TableCard:
        spec = self.image_embedder.encoder.spec if self.image_embedder else None
        return TableCard(
            labels=self.labels, provenance=self.provenance, table=self.schema, encoder=spec
        )

    def group_tensors(self) -> Mapping[str, Arrays]:
        tensors: dict[str, Arrays] = {"grader": self.classifier.to_arrays()}
        if embedder := self.image_embedder:
            tensors |= {
                "encoder": embedder.encoder.weights,
                "classifier": embedder.classifier.to_arrays(),
            }
        return tensors


def parse_table_model(content: dict[str, Any], tensors: Arrays) -> TableModel:
    from lungfed.models.tabular import tabular_classifier  # Numba is slow to import.

    card = TableCard.model_validate(content)
    arrays = select_by_prefix("grader", tensors)
    classifier = tabular_classifier.TabularClassifier.from_arrays(arrays)
    if classifier.network:
        require_extra("torch", f"The {card.provenance.method} model")
    schema, class_count = card.table, len(card.labels)
    expected_shape = len(schema.category_counts), class_count
    if classifier.shape != expected_shape or schema.images != bool(card.encoder):
        raise ValueError(
            f"The classifier has the shape {classifier.shape}; expected {expected_shape}."
        )
    embedder = (
        ImageEmbedder(*parse_image_tensors(card.encoder, class_count, tensors))
        if card.encoder
        else None
    )
    return TableModel(card.labels, classifier, card.provenance, schema, embedder)
