from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungfed.data.files import ImageFile
from lungfed.data.images.validation import make_labels
from lungfed.data.manifest import ImageExample
from lungfed.data.splitting.plan import LEFT_OUT, find_groups, make_split_plan
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.splitting.split import TEST, TRAIN, VALIDATION
from lungfed.errors import InputError

PARTITIONS = st.sampled_from(["iid", "skewed", "dirichlet:0.3", "dirichlet:0.0001"])


def make_examples(patient_count=500, seed=0, get_site=lambda *_: None, get_split=lambda *_: None):
    image_counts = np.random.default_rng(seed).integers(1, 8, patient_count)
    return [
        ImageExample(
            ImageFile(f"{patient}-{index}", Path()),
            f"c{patient % 5}",
            (str(patient),),
            get_site(patient, index),
            get_split(patient, index),
        )
        for patient in range(patient_count)
        for index in range(image_counts[patient])
    ]


def plan_splits(examples, partition="iid", site_count=None, mode="auto", seed=0):
    groups = find_groups(examples, [example.file.name.encode() for example in examples])
    arrangement = arrange_sites(examples, partition, site_count)
    return groups, make_split_plan(examples, make_labels(examples), groups, arrangement, mode, seed)


def is_constant_per_group(groups, values):
    return len(set(zip(groups, values, strict=True))) == len(set(groups))


@given(st.integers(15, 200), st.integers(0, 99), PARTITIONS, st.integers(3, 50))
def test_no_group_is_divided_and_every_class_is_in_every_split(
    patient_count, seed, partition, site_count
):
    examples = make_examples(patient_count, seed)
    groups, plan = plan_splits(examples, partition, site_count, seed=seed)
    assert is_constant_per_group(groups, plan.splits) and is_constant_per_group(groups, plan.sites)
    assert len(set(zip(plan.labels, plan.splits, strict=True))) == 5 * 3
    assert np.array_equal(plan.splits, plan_splits(examples, "iid", 1, seed=seed)[1].splits)


def test_each_class_is_split_80_10_10():
    _, plan = plan_splits(make_examples())
    for label in range(5):
        splits = plan.splits[plan.labels == label]
        assert np.bincount(splits) / len(splits) == pytest.approx([0.8, 0.1, 0.1], abs=0.02)


def test_the_split_depends_on_the_seed_but_not_on_file_order():
    examples = make_examples()
    splits = plan_splits(examples)[1].splits
    assert np.array_equal(plan_splits(examples[::-1])[1].splits[::-1], splits)
    assert not np.array_equal(plan_splits(examples, seed=1)[1].splits, splits)


def test_skewed_gives_each_site_two_dominant_classes():
    _, plan = plan_splits(make_examples(2000), "skewed")
    pairs = set()
    for site in range(5):
        counts = np.bincount(plan.labels[plan.sites == site])
        assert np.sort(counts)[-2:] / counts.sum() == pytest.approx([0.4, 0.4], abs=0.04)
        pairs.add(frozenset(counts.argsort()[-2:]))
    assert len(pairs) == 5


def test_real_sites_each_split_their_own_rows():
    examples = make_examples(get_site=lambda patient, index: "xyz"[patient % 3])
    groups, plan = plan_splits(examples, None)
    assert [example.site for example in examples] == ["xyz"[site] for site in plan.sites]
    for site in range(3):
        splits = plan.splits[plan.sites == site]
        assert np.bincount(splits) / len(splits) == pytest.approx([0.8, 0.1, 0.1], abs=0.02)
    assert is_constant_per_group(groups, plan.splits)


def test_a_patient_seen_at_several_sites_stays_in_one_split():
    groups, plan = plan_splits(
        make_examples(get_site=lambda patient, index: "xyz"[(patient + index) % 3]), "site"
    )
    assert is_constant_per_group(groups, plan.splits)


def test_a_users_split_is_kept_and_validation_comes_from_training():
    examples = make_examples(get_split=lambda patient, index: "test" if patient < 150 else "train")
    _, plan = plan_splits(examples)
    assert [example.split == "test" for example in examples] == (plan.splits == TEST).tolist()
    assert (plan.splits == VALIDATION).mean() == pytest.approx(0.1, abs=0.01)
    assert (plan.summary.kind, plan.summary.leaky) == ("given", False)


def test_a_small_leak_in_a_users_split_is_removed_without_changing_the_test_split():
    examples = make_examples(
        get_split=lambda patient, index: (
            "test" if patient < 50 or (patient < 60 and index == 0) else "train"
        )
    )
    _, plan = plan_splits(examples)
    assert [example.split == "test" for example in examples] == (plan.splits == TEST).tolist()
    assert plan.summary.left_out == (plan.splits == LEFT_OUT).sum() == len(plan.problems[0].details)
    assert not plan.summary.leaky


def test_a_large_leak_is_refused_unless_a_split_mode_is_given():
    examples = make_examples(get_split=lambda patient, index: "test" if index == 0 else "train")
    with pytest.raises(InputError, match="--split grouped"):
        plan_splits(examples)
    assert plan_splits(examples, mode="given")[1].summary.leaked > 300
    assert not plan_splits(examples, mode="grouped")[1].summary.leaky


def test_a_random_split_is_reported_as_leaky():
    groups, plan = plan_splits(make_examples(), mode="random")
    is_leaked = np.isin(groups[plan.splits == TEST], groups[plan.splits == TRAIN])
    assert plan.summary.leaky and plan.summary.leaked == is_leaked.sum() > 100


def test_too_few_groups_is_an_error():
    with pytest.raises(InputError, match="at least three"):
        plan_splits(make_examples(10))


def test_exact_copies_merge_groups_and_similarity_links_only_ungrouped_images():
    examples = [
        ImageExample(ImageFile("", Path()), "c", ids) for ids in [("p",), ("q",), ("r",), (), ()]
    ]
    groups = find_groups(examples, [b"a", b"a", b"c", b"d", b"e"], [(1, 2), (2, 3)])
    assert groups.tolist() == [0, 0, 1, 1, 2]


@pytest.mark.parametrize(
    ("partition", "site_count", "message"),
    [
        ("iid", 2, "from 3 to 100"),
        ("iid", 101, "from 3 to 100"),
        ("site", None, "names 0"),
        *((text, 5, "Unknown partition") for text in ("x", "dirichlet", "dirichlet:0", "iid:1")),
    ],
)
def test_invalid_site_counts_and_partitions_are_refused(partition, site_count, message):
    with pytest.raises(InputError, match=message):
        arrange_sites(make_examples(5), partition, site_count)
