import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungfed.errors import OutOfRangeError
from lungfed.privacy.secure_aggregation.fixed_point import (
    CHUNK_SIZE,
    Term,
    decode_total,
    encode_term,
)


def sum_in_ring(terms):
    ring_total = sum(encode_term("x", term, len(terms)) for term in terms)
    return decode_total(ring_total, terms[0].layout, len(terms))


@given(st.lists(st.integers(-(2**56), 2**56), min_size=1, max_size=100))
def test_integer_sums_are_exact(values):
    assert sum_in_ring([Term(np.array([value]), 2**56) for value in values]) == sum(values)


@given(st.integers(1, 100), st.floats(1e-6, 1e6), st.sampled_from([32, 64]), st.booleans())
def test_terms_at_the_bound_never_wrap_around(site_count, bound, bits, is_negative):
    value = -bound if is_negative else bound
    result = sum_in_ring([Term(np.array([value]), bound, bits)] * site_count)
    assert result == pytest.approx(value * site_count, rel=1e-6)


def test_five_unit_terms_in_32_bits_have_an_error_below_1e_minus_6():
    values = np.random.default_rng(0).uniform(-1, 1, (5, 3 * CHUNK_SIZE + 1)).astype(np.float32)
    result = sum_in_ring([Term(row, 1, 32) for row in values])
    assert np.abs(result - values.sum(axis=0, dtype=np.float64)).max() < 1e-6


@pytest.mark.parametrize("invalid_value", [1.0001, -1.0001, np.nan, np.inf, -np.inf])
def test_a_value_out_of_range_is_an_error_whose_message_omits_the_value(invalid_value):
    values = np.zeros(CHUNK_SIZE + 5)
    values[-1] = invalid_value
    with pytest.raises(OutOfRangeError, match=r"'x' holds .* beyond ±1\.$"):
        encode_term("x", Term(values, 1), 3)


def test_an_integer_bound_too_large_for_the_ring_is_an_error():
    with pytest.raises(OutOfRangeError, match="do not fit in 32 bits"):
        encode_term("x", Term(np.array([0]), 2**30, 32), 3)
