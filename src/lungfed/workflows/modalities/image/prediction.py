"""Prediction with an image model, for one case or for labelled images."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lungfed.data.files import ImageFile
from lungfed.data.images.labelled import read_labelled_images
from lungfed.data.manifest import gather_images
from lungfed.data.slides.files import is_slide
from lungfed.data.splitting.plan import find_groups
from lungfed.data.validation import Problem, make_warnings, raise_errors
from lungfed.evaluation.counts import Outcomes
from lungfed.models.encoders.runtime import MIN_CUDA_WINDOWS, open_runtime
from lungfed.models.image.classifier import stack_assessments
from lungfed.models.image.extraction import Unreadable, extract_features
from lungfed.models.image.model import ImageModel
from lungfed.progress import Progress
from lungfed.review.aggregation import Verdict
from lungfed.review.case import Case, CaseImage, ModelTag
from lungfed.review.examination import examine_files, examine_on_grid, resolve_tiling
from lungfed.review.results import Result
from lungfed.storage import require_writable, resolve_html_path, write_atomically
from lungfed.study import Record, make_unknown_classes_error, normalise_name, parse_organ
from lungfed.workflows.modalities.options import DataOptions, PredictionOptions


class Prediction(Record):
    results: list[Result]
    case: Verdict
    organ_mismatch: str | None

    @classmethod
    def from_case(cls, case: Case) -> Prediction:
        results = [image.result for image in case.images]
        return cls(results=results, case=case.verdict, organ_mismatch=case.organ_mismatch)


def predict_case(
    paths: Sequence[Path], model: ImageModel, options: PredictionOptions, progress: Progress
) -> Prediction:
    files = gather_images(paths)
    report_path = resolve_html_path(options.report, "report") if options.report else None
    case = Case(
        "Case report", datetime.now(UTC), parse_organ(options.organ), ModelTag.from_model(model)
    )
    tiling = resolve_tiling(files, model, options.tiling)
    if output_directory := Path(options.out) if options.out else None:
        require_writable(output_directory)
    slide_count = sum(map(is_slide, files))
    window_count = len(files) + slide_count * MIN_CUDA_WINDOWS
    runtime = open_runtime(model.encoder, options.device, window_count, progress)

    def examine_slide(file: ImageFile) -> CaseImage:
        from lungfed.workflows.modalities.image.slide_results import examine_with_reuse

        image = examine_on_grid(
            file,
            tiling,
            lambda grid: examine_with_reuse(output_directory, grid, model, runtime, progress),
        )
        # A batch may have thousands of slides, so their images are kept only for a report.
        jpegs = {name: content for name, content in image.files.items() if name.endswith(".jpg")}
        return replace(image, files=jpegs) if report_path else CaseImage(image.result, image.digest)

    images = examine_files(files, model, runtime, report_path is not None, examine_slide)
    case = case.append_images(
        images if slide_count else progress(images, "Classifying", len(files))
    )
    if report_path:
        from lungfed.reports.case import render_case

        write_atomically(report_path.parent, {report_path.name: render_case(case).encode()})
    return Prediction.from_case(case)


def predict_labelled_images(
    path: Path, model: ImageModel, options: DataOptions, progress: Progress
) -> tuple[Outcomes, list[Problem]]:
    class_names, tile_microns = model.class_names, model.provenance.tile_microns
    manifest = read_labelled_images(
        path, options.target, options.groups, options.tiling, progress, tile_microns
    )
    raise_errors(manifest.problems)
    class_indices = {normalise_name(name): index for index, name in enumerate(class_names)}
    data_classes = {example.label for example in manifest.examples}
    if unknown := {name for name in data_classes if normalise_name(name) not in class_indices}:
        raise make_unknown_classes_error(unknown, class_names)

    files = [example.file for example in manifest.examples]
    runtime = open_runtime(model.encoder, options.device, len(files), progress)
    images = progress(extract_features(files, runtime), "Classifying", len(files))
    examples, assessments, digests, unreadable = [], [], [], []
    for example, image in zip(manifest.examples, images, strict=True):
        if isinstance(image, Unreadable):
            unreadable.append(f"{example.file.name}: {image.reason}")
        else:
            examples.append(example)
            assessments.append(model.classifier.assess_image(image))
            digests.append(image.digest)
    problems = [*manifest.problems, *make_warnings("Unreadable files are left out", unreadable)]
    if not examples:
        raise_errors([Problem("error", f"{path} has no readable, labelled image."), *problems])
    labels = [class_indices[normalise_name(example.label)] for example in examples]
    predictions = stack_assessments(assessments, len(class_names))
    return Outcomes.from_predictions(predictions, labels, find_groups(examples, digests)), problems
