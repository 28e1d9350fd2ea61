"""Migration of the run identity that is stored with a run's checkpoints."""

from collections.abc import Callable, Mapping

from lungfed.hyperparameters import TABLE_RECIPE, Setting


def migrate_table_identity(
    stored: Mapping[str, Setting], compute_digest: Callable[[set[str]], str]
) -> Mapping[str, Setting]:
    """Return the `stored` identity of a table run in the current format.

    An identity that lacks `max_steps` is in the old format, whose data digest omits the schema
    field `images`. `compute_digest` returns the digest of the current data, omitting the given
    schema fields.
    """
    if "max_steps" in stored:
        return stored
    is_same_data = stored["data"] == compute_digest({"images"})
    data_digest = compute_digest(set()) if is_same_data else stored["data"]
    return {**stored, "data": data_digest, "max_steps": TABLE_RECIPE.max_steps}
