"""A study's data statement for an ethics board, and a site's local report."""

from collections.abc import Mapping
from datetime import date

from lungfed.evaluation.records import SiteResultRecord
from lungfed.federation.disclosures import PROTOCOL_MESSAGES
from lungfed.reports.html import TEMPLATES
from lungfed.study import Study


def render_statement(
    study: Study, disclosures: Mapping[str, str], quorum: int, data_phrases: Mapping[str, str]
) -> str:
    return TEMPLATES.get_template("statement.html").render(
        study=study,
        disclosures=dict.fromkeys(disclosures.values()),
        quorum=quorum,
        data_phrases=data_phrases,
        today=date.today(),
    )


def render_site_report(
    record: SiteResultRecord, study: Study, disclosures: Mapping[str, str]
) -> str:
    return TEMPLATES.get_template("site.html").render(
        record=record, study=study, disclosures=disclosures, protocol_messages=PROTOCOL_MESSAGES
    )
