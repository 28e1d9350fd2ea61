"""Secure aggregation by double masking (Bonawitz et al. 2017).

1. Greet. Each site publishes a channel key, with which peers encrypt secret shares for it.
2. Offer. For one sum, a site generates a mask key pair and a seed, and secret-shares both.
3. Mask. The site adds to its term a self mask derived from the seed, and a pairwise mask for each
   peer, which that peer subtracts.
4. Confirm, if a site has dropped out. The coordinator lists the survivors, whose terms arrived,
   and each site authenticates that list to its peers. This is the paper's consistency check.
5. Reveal. A site reveals its share of each survivor's seed and of each dropout's mask key, never
   both for one site. The coordinator removes the masks that did not cancel.

The paper needs two extra exchanges per sum to share new keys. Here channel keys, which are never
revealed, are reused across sums, so the next sum's offer is sent with the current term. Mask keys
and seeds are single-use: a dropout's recovered key reveals nothing about its other terms, and a
term that arrives after the recovery is still hidden by its self mask.

A malicious coordinator cannot obtain a single site's term, for three reasons:

- A channel is bound to all channel keys of its handshake, so offers from two handshakes cannot be
  mixed.
- A pairwise mask is bound to the request and to every offer in the sum. Terms that answer
  different requests, or that were masked for different sets of sites, sum to random values.
- A site accepts one list of survivors per sum, and reveals shares of mask keys only after a
  majority has confirmed that list. A dropout's seed therefore cannot be recovered as well, and the
  pairwise masks cancel only in the total of all survivors. Without a dropout only seeds are
  revealed, which leaves every pairwise mask intact, so no confirmation is needed.
"""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from lungfed.arrays import Arrays
from lungfed.errors import ProtocolError
from lungfed.privacy.secure_aggregation import shamir
from lungfed.privacy.secure_aggregation.masks import apply_masks, derive_shared_key
from lungfed.study import MIN_SITES

_NONCE_BYTES = 12


@dataclass(frozen=True)
class Roster:
    """The sites of a study.

    Totals over two different sets of sites expose the sum over the sites that differ. The
    first unmasked sum therefore fixes the contributors, unless `is_changing` is set.
    """

    sites: tuple[str, ...]
    is_changing: bool = False
    min_sites: int = MIN_SITES  # A study may require more sites per sum than the protocol does.

    def __post_init__(self) -> None:
        if len(set(self.sites)) != len(self.sites) or len(self.sites) < MIN_SITES:
            raise ProtocolError(f"A secure sum needs at least {MIN_SITES} distinct sites.")

    @property
    def quorum(self) -> int:
        """At least a majority, so disjoint groups cannot each reveal one of a site's secrets."""
        return max(MIN_SITES, self.min_sites, len(self.sites) // 2 + 1)

    @property
    def min_contributors(self) -> int:
        """The minimum number of sites in a noisy sum, among which the noise is divided."""
        return self.quorum if self.is_changing else len(self.sites)

    def get_site_number(self, site: str) -> int:
        return self.sites.index(site) + 1


@dataclass(frozen=True)
class Offer:
    """A site's public mask key for one sum, and its encrypted secret shares by recipient."""

    mask_key: bytes
    sealed: dict[str, bytes]


@dataclass
class _HeldShares:
    """The secret shares that a site holds for the latest sum to which it sent a term."""

    sum_number: int
    context: str  # From `compute_context`.
    key_shares: dict[str, bytes] = field(default_factory=dict)
    seed_shares: dict[str, bytes] = field(default_factory=dict)
    survivors: frozenset[str] | None = None


class Participant:
    """One site's side of the protocol. It validates every request, and trusts no sender.

    When the first sum fixes the contributors, `save_contributors` is called before any share is
    revealed. After a restart, the caller must pass the saved `contributors`.
    """

    def __init__(
        self,
        name: str,
        roster: Roster,
        contributors: Collection[str] = (),
        save_contributors: Callable[[Collection[str]], None] = lambda contributors: None,
    ) -> None:
        self.name = name
        self.roster = roster
        self._channel_key: X25519PrivateKey | None = None
        self._channels: dict[str, AESGCM] = {}
        self._offer_secrets: dict[int, tuple[X25519PrivateKey, bytes]] = {}
        self._held_shares: _HeldShares | None = None
        self._contributors = frozenset(contributors)
        self._save_contributors = save_contributors

    def create_channel_key(self) -> bytes:
        """Generate a channel key pair for one handshake, and return the public key.

        Sum numbers can restart after a handshake. The new key prevents the replay of an earlier
        offer whose mask key was recovered.
        """
        self._channel_key = X25519PrivateKey.generate()
        return self._channel_key.public_key().public_bytes_raw()

    def accept_channel_keys(self, channel_keys: Mapping[str, bytes]) -> None:
        self._require_quorum(channel_keys, known_sites=self.roster.sites)
        private_key, self._channel_key = self._channel_key, None
        if private_key is None:
            raise ProtocolError("This site's channel key was never created, or is used up.")
        purpose = f"channel {_hash_keys(channel_keys)}"
        self._channels = {
            site: AESGCM(derive_shared_key(private_key, key, purpose))
            for site, key in channel_keys.items()
        }
        self._offer_secrets, self._held_shares = {}, None

    def make_offer(self, sum_number: int) -> Offer:
        key, seed = X25519PrivateKey.generate(), os.urandom(shamir.SECRET_BYTES)
        self._offer_secrets = {sum_number: (key, seed)}
        site_numbers = {site: self.roster.get_site_number(site) for site in self._channels}
        key_shares = shamir.split_secret(
            key.private_bytes_raw(), site_numbers.values(), self.roster.quorum
        )
        seed_shares = shamir.split_secret(seed, site_numbers.values(), self.roster.quorum)
        public_key = key.public_key().public_bytes_raw()
        sealed = {
            site: self._encrypt_for(
                site,
                key_shares[site_number] + seed_shares[site_number],
                _label_shares(sum_number, self.name, site, public_key),
            )
            for site, site_number in site_numbers.items()
        }
        return Offer(public_key, sealed)

    def mask_vectors(
        self, sum_number: int, offers: Mapping[str, Offer], vectors: Arrays, request_digest: str
    ) -> None:
        """Mask `vectors`, the reply to `request_digest`, in place. This consumes the offer."""
        if sum_number not in self._offer_secrets:
            raise ProtocolError("The keys for this sum were never offered, or are used up.")
        key, seed = self._offer_secrets.pop(sum_number)
        self._require_quorum(offers, known_sites=self._channels)
        held = _HeldShares(sum_number, compute_context(request_digest, offers))
        for site, offer in offers.items():
            label = _label_shares(sum_number, site, self.name, offer.mask_key)
            shares = self._decrypt_from(site, offer.sealed.get(self.name, b""), label, "offer")
            held.key_shares[site] = shares[: shamir.SHARE_BYTES]
            held.seed_shares[site] = shares[shamir.SHARE_BYTES :]
        self._held_shares = held
        add_keys, subtract_keys = _derive_pairwise_keys(self.name, key, offers, held.context)
        apply_masks(vectors, [seed, *add_keys], subtract_keys)

    def confirm_survivors(self, sum_number: int, survivors: Collection[str]) -> dict[str, bytes]:
        """Commit to `survivors` for this sum, and return an authenticated confirmation for each."""
        held = self._accept_survivors(sum_number, survivors)
        return {
            site: self._encrypt_for(site, b"", _label_survivors(held, self.name, site))
            for site in survivors
        }

    def reveal_shares(
        self, sum_number: int, survivors: Collection[str], confirmations: Mapping[str, bytes]
    ) -> dict[str, bytes]:
        """Return one share per site: of its seed if it survived, otherwise of its mask key.

        If any site has dropped out, `confirmations` must hold confirmations from a quorum of
        survivors, addressed to this site.
        """
        held, survivor_set = self._accept_survivors(sum_number, survivors), frozenset(survivors)
        if survivor_set != held.seed_shares.keys():
            if len(survivor_set.intersection(confirmations)) < self.roster.quorum:
                raise ProtocolError(
                    f"Fewer than {self.roster.quorum} survivors have confirmed the survivor list."
                )
            for site in survivor_set.intersection(confirmations):
                label = _label_survivors(held, site, self.name)
                self._decrypt_from(site, confirmations[site], label, "list of survivors")
        if not self.roster.is_changing and not self._contributors:
            self._save_contributors(survivor_set)
        self._contributors = survivor_set
        return {
            site: held.seed_shares[site] if site in survivor_set else held.key_shares[site]
            for site in held.seed_shares
        }

    def _accept_survivors(self, sum_number: int, survivors: Collection[str]) -> _HeldShares:
        held, survivor_set = self._held_shares, frozenset(survivors)
        if held is None or held.sum_number != sum_number:
            raise ProtocolError("This site sent no term for that sum.")
        self._require_quorum(survivor_set, known_sites=held.seed_shares)
        if held.survivors not in (None, survivor_set):
            raise ProtocolError("This site has accepted another list of survivors for that sum.")
        if not self.roster.is_changing and self._contributors not in (frozenset(), survivor_set):
            raise ProtocolError("The survivors are not the contributors that the first sum fixed.")
        held.survivors = survivor_set
        return held

    def _encrypt_for(self, recipient: str, content: bytes, label: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._channels[recipient].encrypt(nonce, content, label)

    def _decrypt_from(self, sender: str, sealed: bytes, label: bytes, subject: str) -> bytes:
        try:
            return self._channels[sender].decrypt(
                sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], label
            )
        except ValueError, InvalidTag:
            raise ProtocolError(f"The {subject} from {sender} was altered in transit.") from None

    def _require_quorum(self, sites: Collection[str], known_sites: Collection[str]) -> None:
        if self.name not in sites or not set(sites) <= set(known_sites):
            raise ProtocolError("The list of sites omits this site or includes an unknown site.")
        if len(sites) < self.roster.quorum:
            raise ProtocolError(f"A sum needs at least {self.roster.quorum} sites.")


def unmask_totals(
    totals: Arrays,
    roster: Roster,
    offers: Mapping[str, Offer],
    survivors: Collection[str],
    revealed: Mapping[str, Mapping[str, bytes]],
    request_digest: str,
) -> None:
    """Remove, in place, the masks that remain in the total of the survivors' terms."""
    holders = list(revealed)[: roster.quorum]
    survivor_offers = {site: offers[site] for site in survivors}
    add_keys: list[bytes] = []
    subtract_keys: list[bytes] = []
    for site in offers:
        secret = shamir.combine_shares(
            {roster.get_site_number(holder): revealed[holder][site] for holder in holders}
        )
        if site in survivor_offers:
            subtract_keys.append(secret)
        else:
            # Apply the dropout's pairwise masks, which cancel those that the survivors applied.
            key = X25519PrivateKey.from_private_bytes(secret)
            added, subtracted = _derive_pairwise_keys(
                site, key, survivor_offers, compute_context(request_digest, offers)
            )
            add_keys += added
            subtract_keys += subtracted
    apply_masks(totals, add_keys, subtract_keys)


def compute_context(request_digest: str, offers: Mapping[str, Offer]) -> str:
    """Return the value on which all sites of a sum must agree for their masks to cancel."""
    return request_digest + _hash_keys({site: offer.mask_key for site, offer in offers.items()})


def _hash_keys(public_keys: Mapping[str, bytes]) -> str:
    pairs = sorted((site, key.hex()) for site, key in public_keys.items())
    return hashlib.sha256(json.dumps(pairs).encode()).hexdigest()


def _derive_pairwise_keys(
    site: str, key: X25519PrivateKey, offers: Mapping[str, Offer], context: str
) -> tuple[list[bytes], list[bytes]]:
    """Return the keys of the masks that `site` adds, and the keys of those that it subtracts."""
    purpose = f"mask {context}"
    keys = {
        peer: derive_shared_key(key, offer.mask_key, purpose)
        for peer, offer in offers.items()
        if peer != site
    }
    add_keys = [keys[peer] for peer in keys if peer > site]
    return add_keys, [keys[peer] for peer in keys if peer < site]


def _label_shares(sum_number: int, sender: str, recipient: str, mask_key: bytes) -> bytes:
    """Return the associated data that binds encrypted shares to one sum, site pair and mask key."""
    return mask_key + f"{sum_number}\0{sender}\0{recipient}".encode()


def _label_survivors(held: _HeldShares, sender: str, recipient: str) -> bytes:
    statement = ["survivors", held.context, sorted(held.survivors or ()), sender, recipient]
    return json.dumps(statement).encode()
