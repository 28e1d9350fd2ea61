"""The measurements of a run: the schemas of `metrics.json` and `site.json`."""

from collections.abc import Sequence
from typing import Literal

from pydantic import model_validator

from lungfed.data.splitting.plan import SplitSummary
from lungfed.evaluation.membership_inference import Attack
from lungfed.evaluation.metrics import Metrics
from lungfed.migrations.run_record import migrate_run_record
from lungfed.models.base import Provenance
from lungfed.study import Guarantee, Label, Record


class TrafficRecord(Record):
    """The traffic of a run, counting complete network messages with their keys and shares."""

    sums: int
    exchanges: int
    bytes_sent: int  # The total over all sites.
    bytes_received: int


class Score(Record):
    n: int
    accuracy: float
    interval: tuple[float, float]
    macro_auc: float | None

    @classmethod
    def from_metrics(cls, metrics: Metrics) -> Score:
        return cls(
            n=metrics.n,
            accuracy=metrics.accuracy,
            interval=metrics.intervals["accuracy"],
            macro_auc=metrics.macro_auc,
        )


class SiteRecord(Record):
    """One site's results. A real study records only `name` and `bytes_sent`.

    A score is None if the site has too few examples for it.
    """

    name: str
    # By class. For a real site, a count that covers one to four patients is None.
    training_examples: dict[str, int | None] | None = None
    bytes_sent: int
    alone: Score | None = None  # The site's local model on all sites' test examples.
    alone_at_home: Score | None = None  # The site's local model on the site's test examples.
    federated_at_home: Score | None = None  # The federated model on the site's test examples.


class RoundRecord(Record):
    """One round. A metric is None if it has no examples, or would spend privacy budget."""

    number: int
    sites: int = 0  # The number of sites that trained in this round.
    training_loss: float | None = None
    loss: float | None = None  # On validation examples, at the best temperature.
    accuracy: float | None = None
    seconds: float = 0
    bytes_sent: int = 0
    bytes_received: int = 0


def find_best_round(history: Sequence[RoundRecord]) -> int:
    """Return the first round with the lowest validation loss, or without validation the last."""
    best = min(history, key=lambda record: -record.number if record.loss is None else record.loss)
    return best.number


class Release(Record):
    """The privacy budget that one step spent."""

    step: str
    words: str  # The step's disclosure text.
    part: str  # The split that the step reads.
    share: float  # The fraction of that split's budget.
    sums: int
    # The standard deviation of the noise in each value, for an L2 sensitivity of 1.
    deviation: float


class OutsideEpsilon(Record):
    """The noise-free measurements of a DP simulation, which the guarantee does not cover.

    The same applies to the `split`, `sites`, `pooled` and `warnings` of its `RunRecord`.
    """

    test: Metrics
    without_noise: Score | None = None  # The same method, on the same split.
    audit_without_noise: tuple[Attack, ...] = ()


class RunRecord(Record):
    format_version: Literal[1, 2] = 2  # Format 1 supports only `one-round`.
    model_sha256: str
    provenance: Provenance
    encoder: str | None = None  # For images.
    importances: dict[str, float] | None = None  # For a table: each column's fraction of the gain.
    labels: tuple[Label, ...]
    rehearsal: bool = True
    partition: str
    split: SplitSummary
    sure_from: float
    test: Metrics
    rounds: tuple[RoundRecord, ...] = ()
    fault: str | None = None  # The error that stopped the rounds early.
    training_seconds: float | None = None  # Excludes the time to encode the images.
    pooled: Score | None = None  # None, like each site's `alone`, if no baseline was trained.
    same_as_pooled: bool = False  # Whether the federated and pooled models are bit-identical.
    sites: list[SiteRecord]
    traffic: TrafficRecord
    privacy: Guarantee | None = None  # None without noise.
    releases: tuple[Release, ...] = ()
    outside_epsilon: OutsideEpsilon | None = None
    audit: tuple[Attack, ...] = ()  # Only in a simulation. No epsilon covers it.
    warnings: list[str]

    _migrate = model_validator(mode="before")(staticmethod(migrate_run_record))

    @property
    def exact_test(self) -> Metrics:
        """The test metrics without noise if they are available, otherwise `test`."""
        return self.outside_epsilon.test if self.outside_epsilon else self.test

    @property
    def mean_alone_accuracy(self) -> float:
        scores = [site.alone.accuracy for site in self.sites if site.alone]
        return sum(scores) / len(scores)


class SiteResultRecord(Record):
    """The local measurements of one site in a real study: the content of its `site.json`."""

    format_version: Literal[1] = 1
    study: str
    site: str
    model_sha256: str
    split: SplitSummary
    federated: Metrics | None  # This and `alone` are measured on the site's test examples.
    alone: Metrics | None
    sent: dict[str, tuple[int, int]]  # The message count and the byte count.
