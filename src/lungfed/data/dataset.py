"""The base class of a site's dataset, for every modality."""

from dataclasses import fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from lungfed.arrays import Array


class SiteDataset:
    """The base of a frozen dataclass in which every array has one entry for each example."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    class_count: int
    labels: Array
    groups: Array  # The index of each example's patient or group.
    splits: Array  # TRAIN, VALIDATION or TEST for each example.

    def __len__(self) -> int:
        return len(self.labels)

    def select(self, selection: Array | slice) -> Self:
        arrays = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **{name: array[selection] for name, array in arrays.items()})

    def select_split(self, split: int) -> Self:
        return self.select(self.splits == split)

    def convert_to[D: SiteDataset](self, subclass: type[D], **added_fields: Any) -> D:
        """Return the same examples as an instance of `subclass`, which has `added_fields`."""
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.init}
        return subclass(**values | added_fields)
