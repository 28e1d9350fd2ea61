"""The Jinja environment for reports, with autoescaping."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from lungfed.reports.formats import FILTERS

TEMPLATES = Environment(
    loader=PackageLoader("lungfed.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(FILTERS)
