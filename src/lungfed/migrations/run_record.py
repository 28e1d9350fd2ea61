"""Migration of a run's `metrics.json`."""

from typing import Any

from lungfed.migrations.model_card import migrate_model_card, rename_key


def migrate_run_record(content: Any) -> Any:
    """Return `content` with format 1's `images` counts renamed to `examples`."""
    if not isinstance(content, dict) or content.get("format_version") != 1:
        return content
    try:
        return migrate_model_card(content) | {
            "split": rename_key(content["split"], "images", "examples"),
            "sites": [
                rename_key(site, "training_images", "training_examples")
                for site in content["sites"]
            ],
        }
    except AttributeError, KeyError, TypeError:
        return content  # The record is corrupt, which the caller's validation reports.
