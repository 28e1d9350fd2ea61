"""Shamir's secret sharing (1979) for 32-byte secrets."""

import math
import secrets
from collections.abc import Iterable, Mapping
from functools import lru_cache

from lungfed.errors import ProtocolError

SECRET_BYTES = 32
SHARE_BYTES = 33
PRIME = 2**256 + 297  # The smallest prime greater than every secret.


def split_secret(secret: bytes, holders: Iterable[int], threshold: int) -> dict[int, bytes]:
    """Return a share of `secret` for each of `holders`, which are numbered from 1.

    Fewer than `threshold` shares reveal nothing about the secret.
    """
    coefficients = [secrets.randbelow(PRIME) for _ in range(threshold - 1)]
    coefficients.append(int.from_bytes(secret))
    shares = {}
    for holder in holders:
        value = 0
        for coefficient in coefficients:
            value = (value * holder + coefficient) % PRIME
        shares[holder] = value.to_bytes(SHARE_BYTES)
    return shares


def combine_shares(shares: Mapping[int, bytes]) -> bytes:
    weights = _compute_lagrange_weights(tuple(shares))
    pairs = zip(weights, shares.values(), strict=True)
    value = sum(weight * int.from_bytes(share) for weight, share in pairs)
    try:
        return (value % PRIME).to_bytes(SECRET_BYTES)
    except OverflowError:
        raise ProtocolError("The shares do not belong to one secret.") from None


@lru_cache(maxsize=8)
def _compute_lagrange_weights(holders: tuple[int, ...]) -> list[int]:
    return [
        math.prod(other for other in holders if other != holder)
        * pow(math.prod(other - holder for other in holders if other != holder), -1, PRIME)
        % PRIME
        for holder in holders
    ]
