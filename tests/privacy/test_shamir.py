from hypothesis import given
from hypothesis import strategies as st

from lungfed.privacy.secure_aggregation import shamir


@given(st.binary(min_size=32, max_size=32), st.integers(3, 9), st.permutations(range(1, 10)))
def test_any_threshold_of_shares_gives_the_secret_and_fewer_do_not(secret, threshold, holders):
    shares = shamir.split_secret(secret, holders, threshold)
    assert (
        shamir.combine_shares({holder: shares[holder] for holder in holders[:threshold]}) == secret
    )
    assert (
        shamir.combine_shares({holder: shares[holder] for holder in holders[: threshold - 1]})
        != secret
    )


def test_the_modulus_passes_fermats_test():
    assert all(pow(base, shamir.PRIME - 1, shamir.PRIME) == 1 for base in (2, 3, 5, 7, 11))
