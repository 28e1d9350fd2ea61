"""Enforcement of each step's request and size limits at a site of a deployed study."""

from lungfed.errors import ProtocolError
from lungfed.federation.step import Step, Terms, count_term_values
from lungfed.privacy.dp.ledger import Account


def admit_request(step: Step, request_digest: str, account: Account) -> None:
    """Record a noiseless request in `account`. Raise `ProtocolError` past `step.max_requests`."""
    if not step.disclosure:
        raise ProtocolError(f"The approved study needs no sum of {step.id}.")
    account.record_request(step.id, request_digest, step.max_requests)


def check_term_size(step: Step, terms: Terms) -> None:
    value_count = count_term_values(terms)
    if step.max_values is not None and value_count > step.max_values:
        raise ProtocolError(
            f"The request asks for {value_count:,} values of {step.id}; "
            f"the approved study needs at most {step.max_values:,}."
        )
