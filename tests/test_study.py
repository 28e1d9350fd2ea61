import pytest

from lungfed.study import guess_nature, normalise_name


@pytest.mark.parametrize(
    ("nature", "names"),
    [
        ("malignant", ["lung_aca", "Lung SCC", "TUM", "Adenocarcinoma", "tumour2", "LUAD"]),
        ("benign", ["colon_n", "Normal", "benign lung", "NORM"]),
        ("unknown", ["abnormal", "not normal", "non-cancer", "benign tumour", "stroma", "1"]),
    ],
)
def test_nature_is_guessed_only_from_an_unambiguous_name(nature, names):
    assert {guess_nature(name) for name in names} == {nature}


def test_normalise_name_merges_spellings_but_keeps_plus_and_minus_distinct():
    assert len({normalise_name(name) for name in ("Lung_ACA", " lung  aca ", "lung-aca")}) == 1
    assert len({normalise_name(name) for name in ("HER2+", "HER2-", "HER2")}) == 3
