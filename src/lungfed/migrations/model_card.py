"""Migration of a model file's JSON card."""

from typing import Any


def migrate_model_card(card: dict[str, Any]) -> dict[str, Any]:
    """Return `card` with format 1's provenance key `training_images` renamed."""
    provenance = rename_key(card["provenance"], "training_images", "training_examples")
    return {**card, "provenance": provenance}


def rename_key(content: dict[str, Any], old_key: str, new_key: str) -> dict[str, Any]:
    return {new_key if key == old_key else key: value for key, value in content.items()}
