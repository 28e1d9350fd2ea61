"""Running a study across hospitals. This package requires the extra `deploy`."""

from lungfed.extras import require_extra

require_extra("deploy", "A study across machines")

# ruff: noqa: E402
from lungfed.deploy.coordinator import run_coordinator
from lungfed.deploy.provisioning import make_kits, write_statement
from lungfed.deploy.site import approve, check_site, make_key, site_limit, start_site

__all__ = [
    "approve",
    "check_site",
    "make_key",
    "make_kits",
    "run_coordinator",
    "site_limit",
    "start_site",
    "write_statement",
]
