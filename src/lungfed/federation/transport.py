"""The interface through which a coordinator exchanges messages with its sites."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol


class Transport(Protocol):
    """Carries opaque messages. The caller handles masking, retries and byte counts."""

    def exchange_messages(
        self, requests: Iterable[tuple[str, bytes]]
    ) -> Iterator[tuple[str, bytes]]:
        """Deliver one request to each site, and yield the replies as they arrive.

        Args:
            requests: Pairs of a site's name and its request.

        Yields:
            Pairs of a site's name and its reply. A site that does not reply has dropped out.
        """

    def wait_for_sites(self, site_names: Sequence[str]) -> None:
        """Block until at least one of `site_names` can be retried.

        Args:
            site_names: The sites without which the current sum cannot finish.

        Raises:
            SitesMissingError: The sites cannot reconnect, so the study must end.
        """
