"""The split summary over all sites, which the coordinator of a real study gets through a sum."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from lungfed.arrays import Arrays
from lungfed.data.manifest import SPLIT_NAMES
from lungfed.data.splitting.plan import SplitSummary
from lungfed.evaluation.counts import make_integer_term
from lungfed.federation.step import Step, SumProvider, Terms, define_step

_CHOICES: dict[str, Sequence[str]] = {
    name: get_args(SplitSummary.model_fields[name].annotation) for name in ("kind", "grouped_by")
}


@define_step(
    "census.count_split", "the number of examples and of patients used to train, validate and test"
)
def count_split(summary: SplitSummary, message: Arrays) -> Terms:
    counts = {
        name: [getattr(summary, name)[split] for split in SPLIT_NAMES]
        for name in ("examples", "groups")
    }
    counts |= {
        name: [getattr(summary, name) == choice for choice in _CHOICES[name]] for name in _CHOICES
    }
    counts["faults"] = [summary.left_out, summary.leaked]
    return {name: make_integer_term(np.array(values)) for name, values in counts.items()}


def bind_split_step(summary: SplitSummary) -> Step:
    """Return the step that a site installs, which reports the site's `summary`."""
    return replace(count_split, function=lambda dataset, message: count_split(summary, message))


def collect_split_statistics(federation: SumProvider) -> SplitSummary:
    """Sum the sites' summaries. If they split or group differently, report the least reliable."""
    totals = federation.sum(count_split, {})
    kind, grouped_by = (
        [choice for choice, site_count in zip(choices, totals[name], strict=True) if site_count]
        for name, choices in _CHOICES.items()
    )
    is_mixed = grouped_by == ["declared", "similarity"]
    left_out, leaked = totals["faults"].tolist()
    return SplitSummary.model_validate(
        {
            name: dict(zip(SPLIT_NAMES, totals[name].tolist(), strict=True))
            for name in ("examples", "groups")
        }
        | {"kind": kind[-1], "grouped_by": "both" if is_mixed else grouped_by[-1]}
        | {"left_out": left_out, "leaked": leaked}
    )
