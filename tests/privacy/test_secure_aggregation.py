"""Secure aggregation against a coordinator that keeps all messages and tries to unmask terms."""

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from lungfed.errors import ProtocolError
from lungfed.privacy.secure_aggregation import shamir
from lungfed.privacy.secure_aggregation.masks import apply_masks, derive_shared_key
from lungfed.privacy.secure_aggregation.protocol import (
    Offer,
    Participant,
    Roster,
    compute_context,
    unmask_totals,
)

SITES = tuple("abcde")
TERM = np.arange(2000, dtype=np.uint64)
REQUEST = "digest of the request"


class SecureSum:
    def __init__(self, is_changing=False):
        self.roster = Roster(SITES, is_changing)
        self.sites = {name: Participant(name, self.roster) for name in SITES}
        self.exchange_channel_keys()

    def exchange_channel_keys(self):
        self.channel_keys = {name: site.create_channel_key() for name, site in self.sites.items()}
        for site in self.sites.values():
            site.accept_channel_keys(self.channel_keys)

    def mask_terms(self, sum_index):
        offers = {name: site.make_offer(sum_index) for name, site in self.sites.items()}
        masked = {name: TERM.copy() for name in SITES}
        for name, site in self.sites.items():
            site.mask_vectors(sum_index, offers, {"x": masked[name]}, REQUEST)
        return offers, masked

    def reveal_shares(self, sum_index, survivors):
        proofs = {
            name: self.sites[name].confirm_survivors(sum_index, survivors) for name in survivors
        }
        return {
            name: self.sites[name].reveal_shares(
                sum_index, survivors, {sender: proofs[sender][name] for sender in proofs}
            )
            for name in survivors
        }

    def recover_secret(self, revealed, site):
        return shamir.combine_shares(
            {
                self.roster.get_site_number(holder): shares[site]
                for holder, shares in revealed.items()
            }
        )


def remove_masks(masked, site, offers, key=None, seed=None):
    """Return `masked` without the pairwise masks of `key` and the self-mask of `seed`."""
    residual = {"x": masked.copy()}
    if seed:
        apply_masks(residual, [], [seed])
    for peer in set(offers) - {site} if key else ():
        purpose = f"mask {compute_context(REQUEST, offers)}"
        pair_keys = [
            derive_shared_key(
                X25519PrivateKey.from_private_bytes(key), offers[peer].mask_key, purpose
            )
        ]
        apply_masks(residual, *((pair_keys, []) if peer < site else ([], pair_keys)))
    return residual["x"]


def is_masked(vector):
    one_bit_fraction = np.unpackbits((vector - TERM).view(np.uint8)).mean()
    return abs(one_bit_fraction - 0.5) < 0.01 and not (vector == TERM).any()


def test_both_secrets_of_one_sum_would_expose_a_term():
    """The control for the attacks below: a site's mask key and seed together unmask its term."""
    secure_sum = SecureSum()
    offers, masked = secure_sum.mask_terms(0)
    held = {name: site._held_shares for name, site in secure_sum.sites.items()}
    key = secure_sum.recover_secret({name: shares.key_shares for name, shares in held.items()}, "e")
    seed = secure_sum.recover_secret(
        {name: shares.seed_shares for name, shares in held.items()}, "e"
    )
    assert np.array_equal(remove_masks(masked["e"], "e", offers, key, seed), TERM)


def test_a_survivors_seed_does_not_expose_its_term():
    secure_sum = SecureSum()
    offers, masked = secure_sum.mask_terms(0)
    seed = secure_sum.recover_secret(secure_sum.reveal_shares(0, SITES), "e")
    assert is_masked(masked["e"])
    assert is_masked(remove_masks(masked["e"], "e", offers, seed=seed))


def test_recovering_a_dropout_exposes_none_of_its_earlier_terms():
    secure_sum = SecureSum(is_changing=True)
    first_offers, first_masked = secure_sum.mask_terms(0)
    seed = secure_sum.recover_secret(secure_sum.reveal_shares(0, SITES), "e")
    offers, _ = secure_sum.mask_terms(1)
    key = secure_sum.recover_secret(secure_sum.reveal_shares(1, SITES[:4]), "e")
    recovered = X25519PrivateKey.from_private_bytes(key).public_key().public_bytes_raw()
    assert recovered == offers["e"].mask_key
    for public_keys in (first_offers, offers):
        assert is_masked(remove_masks(first_masked["e"], "e", public_keys, key, seed))


def test_a_late_term_reveals_nothing():
    secure_sum = SecureSum()
    offers, masked = secure_sum.mask_terms(0)
    revealed = secure_sum.reveal_shares(0, SITES[:4])
    total = {"x": sum(masked[name] for name in SITES[:4])}
    unmask_totals(total, secure_sum.roster, offers, SITES[:4], revealed, REQUEST)
    assert np.array_equal(total["x"], 4 * TERM)

    assert is_masked(
        remove_masks(masked["e"], "e", offers, key=secure_sum.recover_secret(revealed, "e"))
    )
    for name in SITES[:4]:
        with pytest.raises(ProtocolError, match="another list"):
            secure_sum.sites[name].reveal_shares(0, SITES, {})


@pytest.mark.parametrize("survivors", ["ab", "aab", "bcd", "abcz"])
def test_a_site_refuses_too_few_survivors_or_a_false_list(survivors):
    secure_sum = SecureSum()
    secure_sum.mask_terms(0)
    with pytest.raises(ProtocolError):
        secure_sum.sites["a"].reveal_shares(0, list(survivors), {})


def test_a_site_requires_later_sums_to_have_the_contributors_of_the_first():
    secure_sum = SecureSum()
    secure_sum.mask_terms(0)
    secure_sum.reveal_shares(0, SITES)
    secure_sum.mask_terms(1)
    with pytest.raises(ProtocolError, match="contributors"):
        secure_sum.sites["a"].reveal_shares(1, SITES[:4], {})


def test_an_offer_whose_key_was_recovered_cannot_be_used_again():
    secure_sum = SecureSum(is_changing=True)
    old_offers, _ = secure_sum.mask_terms(0)
    with pytest.raises(ProtocolError, match="used up"):
        secure_sum.sites["a"].accept_channel_keys(secure_sum.channel_keys)
    secure_sum.exchange_channel_keys()
    offers = {name: site.make_offer(0) for name, site in secure_sum.sites.items()}
    with pytest.raises(ProtocolError, match="from e was altered"):
        secure_sum.sites["a"].mask_vectors(
            0, offers | {"e": old_offers["e"]}, {"x": TERM.copy()}, REQUEST
        )


def test_keys_mask_one_term_only():
    secure_sum = SecureSum()
    offers, _ = secure_sum.mask_terms(0)
    with pytest.raises(ProtocolError, match="used up"):
        secure_sum.sites["a"].mask_vectors(0, offers, {"x": TERM.copy()}, REQUEST)


def test_an_abandoned_sum_cannot_be_unmasked_later():
    secure_sum = SecureSum()
    secure_sum.mask_terms(0)
    secure_sum.mask_terms(1)
    with pytest.raises(ProtocolError, match="no term"):
        secure_sum.sites["a"].reveal_shares(0, SITES, {})


def test_a_swapped_mask_key_is_refused():
    secure_sum = SecureSum()
    offers = {name: site.make_offer(0) for name, site in secure_sum.sites.items()}
    offers["b"] = Offer(offers["c"].mask_key, offers["b"].sealed)
    with pytest.raises(ProtocolError, match="from b was altered"):
        secure_sum.sites["a"].mask_vectors(0, offers, {"x": TERM.copy()}, REQUEST)


@pytest.mark.parametrize(("site_count", "quorum"), [(3, 3), (4, 3), (5, 3), (6, 4), (50, 26)])
def test_the_quorum_is_a_majority_and_at_least_three(site_count, quorum):
    assert Roster(tuple(map(str, range(site_count)))).quorum == quorum


def test_a_roster_of_two_sites_is_refused():
    with pytest.raises(ProtocolError, match="at least 3"):
        Roster(("a", "b"))
