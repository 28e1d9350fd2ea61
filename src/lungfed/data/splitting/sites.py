"""The sites of a simulation: those in the data's `site` column, or simulated ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from lungfed.data.manifest import Example
from lungfed.data.splitting.partition import Partition
from lungfed.data.validation import Problem
from lungfed.errors import InputError
from lungfed.study import MAX_SITES, MIN_SITES

DEFAULT_SITE_COUNT = 5


@dataclass(frozen=True)
class SiteArrangement:
    partition: Partition
    names: list[str]
    problems: list[Problem]
    # False for a single site of a study, which may lack classes or held-out examples.
    is_whole_study: bool = True


def arrange_sites(
    examples: Sequence[Example], partition: str | None = None, site_count: int | None = None
) -> SiteArrangement:
    """Return the sites to use and how examples are partitioned among them.

    The default is the sites that `examples` name, if there are at least `MIN_SITES` and
    `site_count` does not ask for a different number. Otherwise sites are simulated.
    """
    names = sorted({example.site for example in examples if example.site})
    problems = []
    if partition is None:
        has_real_sites = len(names) >= MIN_SITES and site_count in (None, len(names))
        partition = "site" if has_real_sites else "iid"
        if names and partition != "site":
            message = f"Sites are simulated; the {len(names)} in the `site` column are not used."
            problems.append(Problem("warning", message))
    parsed = Partition.parse_text(partition)
    if parsed.kind == "site":
        _require_real_sites(examples, len(names), site_count)
        return SiteArrangement(parsed, names, problems)
    site_count = DEFAULT_SITE_COUNT if site_count is None else site_count
    if site_count != 1 and not MIN_SITES <= site_count <= MAX_SITES:
        raise InputError(
            f"--sites must be from {MIN_SITES} to {MAX_SITES}, or 1 to train on pooled data. "
            "With two, each could derive the other's data from a total."
        )
    names = [f"site-{number}" for number in range(1, site_count + 1)]
    return SiteArrangement(parsed, names, problems)


def _require_real_sites(
    examples: Sequence[Example], named_count: int, site_count: int | None
) -> None:
    if not MIN_SITES <= named_count <= MAX_SITES:
        raise InputError(
            f"Real sites need a table whose `site` column names {MIN_SITES} to {MAX_SITES}; "
            f"this data names {named_count}. Use --partition iid to simulate sites."
        )
    if site_count not in (None, named_count):
        raise InputError(f"--sites is {site_count}, but the `site` column names {named_count}.")
    details = tuple(example.name for example in examples if not example.site)
    if details:
        message = "Some rows have no site. Fill in the column, or use --partition iid."
        raise InputError(Problem("error", message, details).format_message(max_details=10))
