import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungfed.review.aggregation import aggregate_case_results
from lungfed.review.results import Result
from lungfed.study import Label, guess_nature

CLASS_NAMES = ["colon_n", "lung_n", "lung_aca", "lung_scc", "stroma"]
LABELS = [Label(name=name, nature=guess_nature(name)) for name in CLASS_NAMES]


def make_result(label, status="ok", confidence=1.0, duplicate_of=None, **other_classes):
    return Result(
        name="x",
        status=status,
        label=label if status in ("ok", "uncertain") else None,
        probabilities=None if status == "unreadable" else {label: confidence, **other_classes},
        duplicate_of=duplicate_of,
    )


RESULTS = st.builds(
    make_result,
    st.sampled_from(CLASS_NAMES),
    st.sampled_from(["ok", "uncertain", "unfamiliar", "unreadable"]),
)


def test_one_carcinoma_among_nine_benign_images_is_suspicious():
    case = aggregate_case_results(
        [make_result("lung_n")] * 9 + [make_result("lung_aca", confidence=0.9)], LABELS
    )
    assert (case.priority, case.consensus, case.consistency) == ("suspicious", "lung_n", 90)
    assert case.mean_confidence == pytest.approx(0.99)
    assert case.distribution == {"lung_n": 9, "lung_aca": 1}


@given(st.lists(RESULTS, max_size=4))
def test_benign_needs_every_image_assessed_and_benign(results):
    is_benign = [r.status == "ok" and r.label in ("colon_n", "lung_n") for r in results]
    assert (aggregate_case_results(results, LABELS).priority == "benign") == (
        bool(is_benign) and all(is_benign)
    )


@given(st.lists(RESULTS, max_size=6))
def test_result_order_does_not_change_the_case(results):
    assert aggregate_case_results(results, LABELS) == aggregate_case_results(results[::-1], LABELS)


def test_cancer_split_between_two_subtypes_is_suspicious():
    result = make_result("lung_n", "uncertain", 0.4, lung_aca=0.3, lung_scc=0.3)
    assert aggregate_case_results([result], LABELS).priority == "suspicious"


def test_a_tie_is_shown_with_the_malignant_class_first():
    case = aggregate_case_results([make_result("colon_n"), make_result("lung_scc")], LABELS)
    assert (case.consensus, case.tied) == ("lung_scc", ["lung_scc", "colon_n"])


def test_lung_findings_flag_any_lung_class_and_set_no_priority():
    lung, colon = (
        aggregate_case_results([make_result(name)], LABELS) for name in ("lung_n", "colon_n")
    )
    assert (lung.lung_findings, colon.lung_findings, lung.priority) == (True, False, "benign")


def test_a_duplicate_counts_once():
    case = aggregate_case_results(
        [make_result("lung_n"), make_result("lung_n", duplicate_of="x")], LABELS
    )
    assert (case.images, case.distribution) == (1, {"lung_n": 1})


def test_a_case_with_nothing_assessed_has_no_consensus():
    case = aggregate_case_results([make_result("lung_aca", "unfamiliar")], LABELS)
    assert (case.priority, case.consensus, case.consistency) == ("review", None, None)
