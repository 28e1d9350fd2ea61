"""Plain-language explanations of results, for clinicians."""

from collections.abc import Sequence

from lungfed.models.image.classifier import SUBTYPE_UNCERTAIN
from lungfed.review.results import Result, SlideFindings
from lungfed.study import Label, Organ, normalise_name
from lungfed.text import format_area

_CLASS_DESCRIPTIONS = {
    "lung_aca": (
        "A cancer of the lung's gland-forming cells, and the commonest lung cancer. It grows as "
        "glands, papillae or solid sheets, or along the walls of the air sacs, and may make mucus."
    ),
    "lung_scc": (
        "A cancer of flat cells like those of the skin, often in the central airways. It grows in "
        "nests and sheets, and may show keratin pearls and bridges between cells."
    ),
    "lung_n": (
        "Lung without tumour: open air sacs with thin walls, lined by small, regular cells."
    ),
    "colon_aca": (
        "A cancer of the bowel's lining. Its glands are irregular and crowded, with dark, "
        "elongated nuclei and little mucus."
    ),
    "colon_n": (
        "Bowel lining without tumour: evenly spaced crypts, rich in mucus-filled goblet cells."
    ),
}


def describe_label(label: Label) -> str:
    nature = "neither malignant nor benign" if label.nature == "unknown" else label.nature
    default = f"A class from this model's training data, set as {nature}."
    return _CLASS_DESCRIPTIONS.get(label.name, default)


def describe_finding(result: Result, labels: Sequence[Label]) -> str:
    """Return a short heading for the image of `result`."""
    if result.label is None:
        return "Being examined" if result.status == "pending" else "Not assessed"
    if result.reason == SUBTYPE_UNCERTAIN:
        return SUBTYPE_UNCERTAIN.capitalize()
    title = _map_label_titles(labels)[result.label]
    return f"Possibly {title}" if result.status == "uncertain" else title[:1].upper() + title[1:]


def explain_result(result: Result, labels: Sequence[Label]) -> str:
    if result.duplicate_of:
        return f"The same image as {result.duplicate_of}, so it counts once."
    if result.status == "pending":
        return "This goes on in the background, also if you leave this page."
    if result.label is None or result.probabilities is None:
        return f"Reason: {result.reason}. This does not mean that it is benign."
    if result.slide:
        suffix = f" Uncertain: {result.reason}." if result.reason else ""
        return summarise_slide(result.slide) + suffix
    titles = _map_label_titles(labels)
    if result.status == "ok":
        return f"The pattern matches the model's examples of {titles[result.label]}."
    first, second = sorted(result.probabilities.items(), key=lambda item: -item[1])[:2]
    comparison = " against ".join(f"{titles[name]} {p:.0%}" for name, p in (first, second))
    if result.reason == SUBTYPE_UNCERTAIN:
        return f"It looks malignant, but the type is in doubt: {comparison}."
    return f"Uncertain, because {result.reason}: {comparison}."


def summarise_slide(findings: SlideFindings) -> str:
    tissue_area = format_area(findings.tissue_mm2)
    if not findings.foci:
        return (
            f"No connected area of {format_area(findings.least_focus_mm2)} or more looks "
            f"malignant, in {tissue_area} of tissue. A smaller tumour would be missed."
        )
    return (
        f"{format_area(findings.foci_mm2)} of {tissue_area} of tissue looks malignant, in "
        f"{findings.foci:,} {'focus' if findings.foci == 1 else 'foci'}."
    )


def describe_organ_mismatch(
    organ: Organ | None, results: Sequence[Result], labels: Sequence[Label]
) -> str | None:
    organs = {label.name: label.organ for label in labels}
    predicted_organs = [organs[r.label] for r in results if r.label and not r.duplicate_of]
    mismatches = [predicted for predicted in predicted_organs if predicted not in (None, organ)]
    if organ is None or not mismatches:
        return None
    specimen = "of another organ" if organ == "other" else organ
    organ_names = " and ".join(sorted(set(map(str, mismatches))))
    return (
        f"The specimen is {specimen}, but the model sees {organ_names} in {len(mismatches)} of the "
        "images. Check the specimen: this may be a mix-up, a metastasis, or the model's error."
    )


def describe_blind_spots(labels: Sequence[Label]) -> str:
    keys = [normalise_name(label.name) for label in labels]
    has_small_cell = any(key.startswith(("sclc", "small_cell")) for key in keys)
    example = "" if has_small_cell else ", such as small-cell carcinoma"
    return (
        f"This model knows only its {len(labels)} classes. It cannot name anything else{example}, "
        "and may report it as one of them."
    )


def _map_label_titles(labels: Sequence[Label]) -> dict[str, str]:
    return {label.name: label.title for label in labels}
