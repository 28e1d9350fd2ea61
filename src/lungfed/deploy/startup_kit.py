"""Startup kits: each is a directory of one machine's credentials, study file and approvals."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from lungfed.errors import InputError
from lungfed.federation.approval import Approval
from lungfed.privacy.secure_aggregation.identity import Identity
from lungfed.storage import StrPath
from lungfed.study import Record, Study
from lungfed.workflows.study.validation import read_study

# The name in the coordinator's certificate. FLARE's clients also trust the system's certificate
# authorities, but those issue certificates only for domain names, which this is not.
COORDINATOR = "coordinator"

CARD_FILE, STUDY_FILE, STATEMENT_FILE = "kit.json", "study.toml", "statement.html"
AUTHORITY_FILE, CERTIFICATE_FILE, TLS_KEY_FILE = "authority.pem", "tls.crt", "tls.key"
SIGNING_KEY_FILE, LOCAL_SIGNING_KEY_FILE = "signing.key", "own-signing.key"


class Member(Record):
    cell: str  # The site's name in FLARE and in its certificate.
    key: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]  # The site's public signing key.


class KitCard(Record):
    format_version: Literal[1] = 1
    site: str | None  # None for the coordinator.
    host: str = Field(pattern=r"^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$")
    port: int = Field(ge=1, le=65535)
    members: dict[str, Member]


@dataclass(frozen=True)
class StartupKit:
    directory: Path
    card: KitCard
    study: Study

    @property
    def name(self) -> str:
        return self.card.site or COORDINATOR

    @property
    def approval(self) -> Approval:
        return Approval(self.directory / "studies" / self.study.hash)

    @property
    def is_approved(self) -> bool:
        approval = self.approval
        return approval.is_recorded if self.study.privacy.budget else approval.accepts_no_epsilon

    def load_identity(self) -> Identity:
        """Load the site-generated keys if the study file has `[keys]`, otherwise the kit's keys."""
        study = self.study
        file = self.directory / (LOCAL_SIGNING_KEY_FILE if study.keys else SIGNING_KEY_FILE)
        keys = study.keys or {name: self.card.members[name].key for name in study.sites}
        if (
            not file.exists()
            or encode_public_key(private_key := read_private_key(file)) != keys[self.name]
        ):
            raise InputError(
                f"The study's key for {self.name} is not this site's. Run `lungfed site key`, "
                "and send the study lead the line that it prints."
            )
        return Identity(
            private_key, {name: bytes.fromhex(key) for name, key in keys.items()}, study.hash
        )

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        try:
            lock = FileLock(self.directory / "lock", blocking=False).acquire()
        except Timeout:
            raise InputError(f"Another lungfed is running from {self.directory}.") from None
        with lock:
            yield


def open_kit(source: StrPath, is_site_kit: bool) -> StartupKit:
    directory = Path(source)
    if not (directory / CARD_FILE).is_file():
        raise InputError(
            f"{directory} is not a kit: it has no {CARD_FILE}. `lungfed study kits` makes them."
        )
    try:
        card = KitCard.model_validate_json((directory / CARD_FILE).read_bytes())
        certificate = x509.load_pem_x509_certificate((directory / CERTIFICATE_FILE).read_bytes())
        expiry = certificate.not_valid_after_utc
    except ValidationError, ValueError:
        raise InputError(f"The kit {directory} is damaged, or is from a newer lungfed.") from None
    if is_site_kit != bool(card.site):
        raise InputError(
            f"{directory} is the kit of {card.site or 'the coordinator'}. This command needs "
            f"the kit of {'a site' if is_site_kit else 'the coordinator'}."
        )
    if expiry < datetime.now(UTC):
        raise InputError(f"The kit's certificate expired on {expiry:%Y-%m-%d}. Make new kits.")
    study = read_study(directory / STUDY_FILE)
    if missing_sites := [name for name in study.sites if name not in card.members]:
        raise InputError(f"These kits were made without {', '.join(missing_sites)}. Make new kits.")
    if card.site and card.site not in study.sites:
        raise InputError(f"{card.site} is not among the sites of {directory / STUDY_FILE}.")
    return StartupKit(directory, card, study)


def read_private_key(file: Path) -> Ed25519PrivateKey:
    try:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(file.read_text()))
    except ValueError:
        raise InputError(f"{file} is damaged.") from None


def encode_private_key(private_key: Ed25519PrivateKey) -> bytes:
    return private_key.private_bytes_raw().hex().encode()


def encode_public_key(private_key: Ed25519PrivateKey) -> str:
    return private_key.public_key().public_bytes_raw().hex()
