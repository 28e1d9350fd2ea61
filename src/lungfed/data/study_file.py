"""Reading and writing a study's TOML file."""

import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from lungfed.data.tables.reader import detect_text_encoding
from lungfed.data.tables.schema import Schema
from lungfed.errors import InputError, list_validation_errors
from lungfed.study import Study

FORMAT_VERSION = 2
MAX_STUDY_BYTES = 4 * 2**20

_HEADER_COMMENT = (
    "A lungfed study. Any change, except to comments and layout, changes its hash, and sites must",
    "then approve it again. A label's nature is malignant, benign or unknown, and its aliases are",
    "other names for it. A table's labels are ordered from least to most severe.",
)


def load_study(path: Path) -> Study:
    if not path.is_file():
        raise InputError(f"The study file {path} does not exist.")
    if path.stat().st_size > MAX_STUDY_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_STUDY_BYTES // 2**20} MB.")
    try:
        text = path.read_text(detect_text_encoding(path) or "utf-8").lstrip("\ufeff")
        # Word processors and macOS silently change the Unicode normalisation form and insert
        # no-break spaces. Neither may change the study's hash.
        content = tomllib.loads(unicodedata.normalize("NFC", text).replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{path} is not TOML: {error}. Text needs straight quotes, as in name = "lung".'
        ) from None
    if isinstance(version := content.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{path} has the newer study format {version}. Upgrade lungfed.")
    return make_study(content, f"{path} is not a valid study.")


def make_study(content: dict[str, Any], error_prefix: str) -> Study:
    try:
        study = Study.model_validate(content)
        if study.table:
            Schema.from_study(study)
    except ValidationError as error:
        errors = list_validation_errors(error, lambda path: ".".join(map(str, path)) or "it")[:20]
        raise InputError("\n    ".join([error_prefix, *errors])) from None
    return study


def dump_study(study: Study) -> str:
    import tomlkit

    content = study.model_dump(
        mode="json", exclude_none=True, exclude=set() if study.keys else {"keys"}
    )
    document = tomlkit.parse(
        "".join(f"# {line}\n" for line in _HEADER_COMMENT) + tomlkit.dumps(content)
    )
    _add_comments(document, study)
    return tomlkit.dumps(document)


def _add_comments(table: Any, section: BaseModel) -> None:
    for name, field in type(section).model_fields.items():
        if isinstance(value := getattr(section, name), BaseModel):
            _add_comments(table[name], value)
        elif field.description and name in table:
            (table if hasattr(table, "item") else table.value).item(name).comment(field.description)
