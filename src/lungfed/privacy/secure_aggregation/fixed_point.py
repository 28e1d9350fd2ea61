"""Fixed-point encoding of arrays in an integer ring, where masks cancel and sums are exact."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lungfed.arrays import Array
from lungfed.errors import OutOfRangeError

Bits = Literal[32, 64]

# Arrays are processed in chunks of this many values, which fit in the CPU cache.
CHUNK_SIZE = 1 << 15


@dataclass(frozen=True)
class Term:
    """One site's contribution to a total. Integers are summed exactly; floats are rounded first.

    `bound` limits the absolute values. It is public, and must not depend on the site's data.
    """

    values: Array
    bound: float
    bits: Bits = 64

    @property
    def layout(self) -> Layout:
        return Layout(self.values.shape, self.bound, self.bits, self.values.dtype.kind != "f")


@dataclass(frozen=True)
class Layout:
    """The public metadata of a term."""

    shape: tuple[int, ...]
    bound: float
    bits: Bits
    integer: bool

    @property
    def ring_dtype(self) -> np.dtype[Any]:
        return np.dtype(f"<u{self.bits // 8}")

    @property
    def signed_dtype(self) -> np.dtype[Any]:
        return np.dtype(f"<i{self.bits // 8}")

    def compute_scale(self, site_count: int) -> float:
        """Return ring units per unit of value: a power of two at which no total overflows."""
        max_total = self.bound * site_count
        if not 0 < max_total < (2.0 ** (self.bits - 1) if self.integer else math.inf):
            raise OutOfRangeError(
                f"{site_count} terms bounded by {self.bound:g} do not fit in {self.bits} bits."
            )
        # The spare bit leaves room for rounding up.
        return 1.0 if self.integer else 2.0 ** (self.bits - 2 - math.ceil(math.log2(max_total)))


def encode_term(name: str, term: Term, site_count: int) -> Array:
    """Return `term` as a new flat array of ring elements. `name` is used in error messages."""
    layout = term.layout
    scale = layout.compute_scale(site_count)
    values = term.values.reshape(-1)
    encoded = np.empty(values.size, layout.signed_dtype)
    for start in range(0, values.size, CHUNK_SIZE):
        chunk = values[start : start + CHUNK_SIZE]
        # NaN also fails this check. The error can reach the coordinator, so it quotes no value.
        if not -term.bound <= chunk.min().item() <= chunk.max().item() <= term.bound:
            raise OutOfRangeError(
                f"'{name}' holds a value that is not finite or lies beyond ±{term.bound:g}."
            )
        encoded[start : start + CHUNK_SIZE] = (
            chunk if layout.integer else np.rint(chunk * np.float32(scale))
        )
    return encoded.view(layout.ring_dtype)


def decode_total(total: Array, layout: Layout, site_count: int) -> Array:
    signed = total.view(layout.signed_dtype).reshape(layout.shape)
    return signed.astype(np.int64) if layout.integer else signed / layout.compute_scale(site_count)
