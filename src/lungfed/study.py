"""The study configuration that sites agree on before training, and the types that it uses."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self, cast, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from lungfed.errors import InputError, list_validation_errors

MAX_LABELS = 100
MIN_SITES = 3  # With two sites, each could compute the other's term from the total.
MAX_SITES = 100
# The minimum patient count behind any value, class or category in a model, metrics or study file.
MIN_STORED_PATIENTS = 5

Nature = Literal["malignant", "benign", "unknown"]
Organ = Literal["lung", "colon", "other"]

LC25000_TITLES = {
    "colon_aca": "colon adenocarcinoma",
    "colon_n": "benign colon tissue",
    "lung_aca": "lung adenocarcinoma",
    "lung_n": "benign lung tissue",
    "lung_scc": "lung squamous cell carcinoma",
}

_ORGAN_KEYWORDS: dict[Organ, set[str]] = {
    "lung": {"lung", "luad", "lusc", "sclc", "nsclc"},
    "colon": {"colon", "colorectal"},
}
_MALIGNANT = re.compile(
    r"aca|scc|luad|lusc|n?sclc|tum|tumou?rs?|cancer(ous)?|malignan(t|cy)|\w*(carcinoma|sarcoma)s?"
)
_BENIGN = re.compile(r"n|norm|normal|benign|healthy")
_NEGATION = re.compile(r"no|non|not|without|free|negative|pre")


class Record(BaseModel):
    """A validated, immutable value that is stored or sent."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Label(Record):
    name: str
    nature: Nature

    @property
    def title(self) -> str:
        return LC25000_TITLES.get(self.name, self.name)

    @property
    def organ(self) -> Organ | None:
        tokens = _tokenise_name(self.name)
        return next(
            (organ for organ, keywords in _ORGAN_KEYWORDS.items() if keywords & tokens), None
        )


DEFAULT_EPSILON = 8.0  # Applies to studies across hospitals only.
DEFAULT_DELTA = 1e-5
Epsilon = Annotated[float, Field(ge=0.01, le=100)]
Delta = Annotated[float, Field(ge=1e-12, le=0.01)]


class Budget(Record):
    """A differential privacy budget. Neighbouring datasets differ by all of one patient's data."""

    epsilon: Epsilon
    delta: Delta = DEFAULT_DELTA

    def __str__(self) -> str:
        return f"epsilon {self.epsilon:g} at delta {self.delta:g}"


class Guarantee(Budget):
    unit: Literal["patient", "group"] = "patient"  # "group" if a groups file defines the unit.
    inferred: tuple[str, ...] = ()  # What a simulation inferred from its data without noise.


def parse_budget(epsilon: float | None, delta: float | None) -> Budget | None:
    if epsilon is None and delta is not None:
        raise InputError("--delta needs --epsilon.")
    return None if epsilon is None else validate_options(Budget, epsilon=epsilon, delta=delta)


PIXEL_MICRONS_RANGE = (0.05, 10)  # Excludes the placeholder resolutions of files, such as 72 dpi.
TileMicrons = Annotated[float, Field(ge=10, le=5000)]
MaxTiles = Annotated[int, Field(ge=1)]


class Tiling(Record):
    """Options for cutting slides into tiles."""

    tile_microns: TileMicrons | None = None
    # Used for slides whose metadata has no pixel size.
    pixel_microns: float | None = Field(
        default=None, ge=PIXEL_MICRONS_RANGE[0], le=PIXEL_MICRONS_RANGE[1]
    )
    max_tiles: MaxTiles = 200  # Per patient and class, in labelled data.

    def with_default_tile_size(self, tile_microns: float | None) -> Tiling:
        return self.model_copy(update={"tile_microns": self.tile_microns or tile_microns})


def validate_options[R: Record](record_type: type[R], **options: object) -> R:
    """Return a `record_type` built from the `options` that are not None, or raise `InputError`."""
    try:
        return record_type.model_validate({k: v for k, v in options.items() if v is not None})
    except ValidationError as error:
        messages = list_validation_errors(error, lambda path: f"--{path[0]}".replace("_", "-"))
        raise InputError("\n".join(messages)) from None


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class _Section(Record):
    """A section of a study file. Each field's description is written there as a comment."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)


class StudyLabel(_Section):
    name: Name
    nature: Nature = "unknown"
    aliases: tuple[Name, ...] = ()


class StudyColumn(_Section):
    name: Name
    categories: tuple[Name, ...] | None = None  # None for a numeric column.
    range: tuple[float, float] | None = None  # The expected minimum and maximum.

    @model_validator(mode="after")
    def _validate_range(self) -> Self:
        if self.range and not -1e38 < self.range[0] < self.range[1] < 1e38:
            raise ValueError("a range must be [min, max], with -1e38 < min < max < 1e38")
        return self


class StudyTable(_Section):
    patient: Name | None = Field(None, description="The column that holds patient IDs.")
    missing: tuple[str, ...] = Field((), description="Extra values that mean a missing cell.")
    images: bool = Field(False, description="Whether the `image` column is read.")
    columns: tuple[StudyColumn, ...] = Field(min_length=1)

    @property
    def ranges(self) -> tuple[tuple[float, float] | None, ...]:
        return tuple(column.range for column in self.columns)


class StudyEncoder(_Section):
    name: Name | None = None  # None for the bundled model's encoder.
    digest: Name = Field(description="Digest of the weights, which must match at every site.")


class StudyPrivacy(_Section):
    min_sites: int = Field(
        default=MIN_SITES,
        ge=MIN_SITES,
        description="Minimum sites in a sum. A majority is always required.",
    )
    min_patients: int = Field(
        default=10, ge=1, description="A site with fewer training patients sends nothing."
    )
    changing_roster: bool = Field(
        default=False, description="Whether rounds continue without absent sites."
    )
    epsilon: Epsilon | None = Field(
        default=None, description="Privacy budget per patient, for the whole study."
    )
    delta: Delta | None = None

    @property
    def budget(self) -> Budget | None:
        return parse_budget(self.epsilon, self.delta)


class Study(_Section):
    format_version: Literal[1, 2] = 1  # The hash omits defaults, so the default stays 1.
    name: Name
    description: str = Field(
        "", max_length=2000, description="The study's aim, for the ethics statement."
    )
    investigator: str = Field(
        "", max_length=200, description="The study lead's name and contact details."
    )
    institution: str = Field(
        "", max_length=200, description="The institution that runs the coordinator."
    )
    retention: str = Field(
        "", max_length=500, description="How long totals and the model are kept."
    )
    sites: tuple[Name, ...] = Field(min_length=MIN_SITES, max_length=MAX_SITES)
    method: Name
    modality: Name | None = Field(
        None, description="The input type. Needed only if the sections below do not imply it."
    )
    seed: int = Field(0, ge=0, description="Random seed for splits and training; never for keys.")
    split: Literal["auto", "grouped", "given", "random", "hashed"] = "auto"
    target: Name | None = Field(None, description="The table column that holds the class labels.")
    tile_microns: TileMicrons | None = Field(
        None, description="Side length of slide tiles, in microns."
    )
    max_tiles: MaxTiles | None = Field(
        None, description="Maximum slide tiles per patient and class."
    )
    settings: dict[str, bool | int | float | str] = Field(
        {}, description="Hyperparameters, named like the options of `lungfed train`."
    )
    privacy: StudyPrivacy = Field(default_factory=StudyPrivacy)
    keys: dict[Name, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = {}
    encoder: StudyEncoder | None = None
    labels: tuple[StudyLabel, ...] = Field(min_length=2, max_length=MAX_LABELS)
    table: StudyTable | None = None

    @field_validator("split", mode="before")
    @classmethod
    def _normalise_split(cls, split: object) -> object:
        return normalise_name(split) if isinstance(split, str) else split

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        columns = [column.name for column in self.table.columns] if self.table else []
        spellings = [
            key
            for label in self.labels
            for key in set(map(normalise_name, (label.name, *label.aliases)))
        ]
        for kind, names in {"site": self.sites, "class": spellings, "column": columns}.items():
            if duplicates := [
                key for key, count in Counter(map(normalise_name, names)).items() if count > 1
            ]:
                raise ValueError(f"the {kind} '{duplicates[0]}' is named twice")
        if self.privacy.min_sites > len(self.sites):
            raise ValueError("min_sites is more than the number of sites")
        if self.privacy.delta and not self.privacy.epsilon:
            raise ValueError("[privacy] has a delta, but no epsilon")
        if self.keys and set(self.keys) != set(self.sites):
            raise ValueError("[keys] must have one key for each site, or none")
        return self

    @property
    def hash(self) -> str:
        """The digest of the study's content. The file's comments and layout do not affect it."""
        content = json.dumps(self.model_dump(exclude_defaults=True), sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:32]

    @property
    def allows_extra_stages(self) -> bool:
        """False for format 1, whose sites approved, and may have started, fewer steps."""
        return self.format_version > 1

    @property
    def roster(self) -> tuple[str, ...]:
        """The site names, sorted as in a simulation."""
        return tuple(sorted(self.sites))

    @property
    def classes(self) -> tuple[Label, ...]:
        return tuple(Label(name=label.name, nature=label.nature) for label in self.labels)

    def map_class_names(self, spellings: Iterable[str]) -> dict[str, str]:
        """Map each of `spellings` to the study's class name. Raise `InputError` if unknown."""
        known = {
            normalise_name(name): label.name
            for label in self.labels
            for name in (label.name, *label.aliases)
        }
        names = {spelling: known.get(normalise_name(spelling), "") for spelling in spellings}
        if unknown := sorted(spelling for spelling, name in names.items() if not name):
            raise InputError(
                f"The study does not know the classes {', '.join(unknown[:10])}. Its classes are "
                f"{', '.join(label.name for label in self.labels)}. Rename or remove yours, or "
                "have the study's lead add aliases."
            )
        return names


def parse_organ(text: str | None) -> Organ | None:
    key = normalise_name(text or "")
    if key and key not in get_args(Organ):
        raise InputError("The organ must be lung, colon or other.")
    return cast(Organ, key) or None


def normalise_name(text: str) -> str:
    """Return `text` in a canonical form, in which `Lung_ACA`, `lung aca ` and `lung-aca` are equal.

    A trailing sign, as in `HER2-`, is kept.
    """
    return re.sub(r"[\s_-]+(?=.)", "_", unicodedata.normalize("NFKC", text).strip().casefold())


def guess_nature(name: str) -> Nature:
    """Infer malignancy from the class `name`. Return `unknown` if the name is ambiguous."""
    tokens = _tokenise_name(name)
    is_malignant, is_benign, is_negated = (
        any(map(pattern.fullmatch, tokens)) for pattern in (_MALIGNANT, _BENIGN, _NEGATION)
    )
    if is_negated or is_malignant == is_benign:
        return "unknown"
    return "malignant" if is_malignant else "benign"


def make_unknown_classes_error(unknown: Iterable[str], known: Iterable[str]) -> InputError:
    return InputError(
        f"The model does not know the classes {', '.join(sorted(unknown)[:10])}. "
        f"Its classes are {', '.join(known)}; rename yours to match, or remove them."
    )


def _tokenise_name(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", normalise_name(name)))
