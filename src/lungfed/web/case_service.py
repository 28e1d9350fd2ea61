"""The operations on cases that the pages and the API share."""

import csv
import io
import shutil
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lungfed.data.files import ImageFile
from lungfed.data.slides.reader import close_slides, open_slide
from lungfed.errors import InputError
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.model import ImageModel
from lungfed.models.tabular.model import TableModel
from lungfed.progress import Progress, ignore_progress
from lungfed.review.case import Case, CaseEvent, CaseImage
from lungfed.review.examination import examine_files, examine_on_grid, resolve_tiling
from lungfed.review.results import make_pending_result
from lungfed.study import Tiling, parse_organ
from lungfed.text import escape_spreadsheet_text
from lungfed.web.model_registry import LoadedModel, select_models
from lungfed.web.slide_jobs import SlideJobs
from lungfed.web.storage.case_store import CaseStore, NoSuchCaseError, Upload
from lungfed.web.uploads import check_image_count

MAX_TITLE_CHARS = 200
MAX_NOTE_CHARS = 10_000

# With two, one large upload does not block others, and decoding large images still fits in memory.
_MAX_CONCURRENT_TASKS = 2


class StaleCaseError(InputError):
    """The case changed after the reviewer's page was rendered."""


class CaseService:
    def __init__(
        self, store: CaseStore, models: Sequence[LoadedModel], progress: Progress = ignore_progress
    ) -> None:
        self.store = store
        self.loaded_models = {loaded.tag.sha256: loaded for loaded in models}
        self.image_models = select_models(models, ImageModel)
        self.table_models = select_models(models, TableModel)
        encoders = {
            loaded.model.encoder.digest: loaded.model.encoder
            for loaded in self.image_models.values()
        }
        self._runtimes = {
            digest: open_runtime(encoder, progress=progress) for digest, encoder in encoders.items()
        }
        self.concurrency_limit = threading.Semaphore(_MAX_CONCURRENT_TASKS)
        self.slide_jobs = SlideJobs(store, self.image_models, self._runtimes)

    def close(self) -> None:
        self.slide_jobs.close()

    def find_image_model(self, name_or_hash: str = "") -> LoadedModel[ImageModel]:
        return find_model(self.image_models, name_or_hash)

    def find_table_model(self, name_or_hash: str = "") -> LoadedModel[TableModel]:
        return find_model(self.table_models, name_or_hash)

    def create_case(
        self,
        directory: Path,
        files: Sequence[ImageFile],
        title: str,
        organ: str,
        model_name: str,
        tiling: Tiling,
    ) -> str:
        _check_length("title", title, MAX_TITLE_CHARS)
        loaded = self.find_image_model(model_name)
        title = title.strip() or files[0].name.partition("/")[0][:MAX_TITLE_CHARS]
        case = Case(title, datetime.now(UTC), parse_organ(organ), loaded.tag)
        images, upload = self._examine_upload(directory, files, loaded, tiling)
        case_id = self.store.create_case(case.append_images(images), upload)
        self.slide_jobs.notify_worker()
        return case_id

    def add_sample_cases(self, cases: Mapping[str, Mapping[str, bytes]], model_name: str) -> None:
        """Create each of `cases` (title to file name to content) that the store lacks."""
        for title, contents in cases.items():
            if not self.store.query_worklist(title)[1]:
                with self.store.create_upload_directory() as directory:
                    for name, content in contents.items():
                        (directory / name).write_bytes(content)
                    files = [ImageFile(name, directory / name) for name in contents]
                    self.create_case(directory, files, title, "lung", model_name, Tiling())

    def add_images(
        self, case_id: str, directory: Path, files: Sequence[ImageFile], tiling: Tiling
    ) -> None:
        """Classify `files` with the case's model and append them, which cancels any sign-off."""
        stored_case = self.store.read_case(case_id, with_files=False)
        check_image_count(len(stored_case.images) + len(files))
        loaded = self.find_image_model(stored_case.model.sha256)
        images, upload = self._examine_upload(directory, files, loaded, tiling)
        event = CaseEvent(action="add", at=datetime.now(UTC), note=f"{len(images)} more")

        def append_images(case: Case) -> Case:
            check_image_count(len(case.images) + len(images))
            return replace(case.append_images(images), history=(*case.history, event))

        self.store.update_case(case_id, append_images, upload)
        self.slide_jobs.notify_worker()

    def record_event(self, case_id: str, event: CaseEvent) -> None:
        """Append `event` to the case's history, which cancels any sign-off."""
        self.store.update_case(case_id, lambda case: replace(case, history=(*case.history, event)))

    def record_decision(self, case_id: str, event: CaseEvent, expected_event_count: int) -> None:
        _check_length("name", event.reviewer, MAX_TITLE_CHARS)
        _check_length("note", event.note, MAX_NOTE_CHARS)

        def append_decision(case: Case) -> Case:
            if len(case.history) != expected_event_count:
                raise StaleCaseError("This case changed while you had it open. Look it over again.")
            case.validate_event(event)
            return replace(case, history=(*case.history, event))

        self.store.update_case(case_id, append_decision)

    def render_region(self, case_id: str, image_index: int, x: int, y: int) -> bytes:
        """Return a full-resolution JPEG of the slide region around the pixel (`x`, `y`)."""
        from lungfed.review.slides.rendering import compute_region_box, render_region

        images = dict(enumerate(self.store.read_case(case_id, with_files=False).images))
        findings = images[image_index].result.slide if image_index in images else None
        if not findings or not (original := self.store.list_originals(case_id)[image_index]):
            raise NoSuchCaseError
        with self.concurrency_limit:
            slide, tile_px = open_slide(original), findings.tile_microns / findings.pixel_microns
            x, y = min(max(x, 0), slide.size[0]), min(max(y, 0), slide.size[1])
            try:
                return render_region(slide, compute_region_box(slide.size, tile_px, x, y))
            finally:
                close_slides()

    def export_corrections(self) -> str:
        """Return a CSV manifest of the signed-off labels, with each case as one patient."""
        buffer = io.StringIO()
        writer = csv.writer(buffer, lineterminator="\n")
        writer.writerow(["image", "label", "patient_id", "source", "reviewer"])
        for case_id in self.store.list_signed_cases():
            with suppress(NoSuchCaseError, IndexError):  # The case was deleted concurrently.
                case = self.store.read_case(case_id, with_files=False)
                originals = self.store.list_originals(case_id)
                reviewer = case.history[-1].reviewer
                for image_index, (label, source) in case.list_reviewed_labels().items():
                    cells = (
                        str(originals[image_index]),
                        label,
                        f"case-{case_id}",
                        source,
                        reviewer,
                    )
                    writer.writerow(map(escape_spreadsheet_text, cells))
        return buffer.getvalue()

    def _examine_upload(
        self,
        directory: Path,
        files: Sequence[ImageFile],
        loaded: LoadedModel[ImageModel],
        requested_tiling: Tiling,
    ) -> tuple[list[CaseImage], Upload]:
        """Classify the images among `files`. A slide is only opened, and gets a background job."""
        tiling = resolve_tiling(files, loaded.model, requested_tiling)

        def queue_slide(file: ImageFile) -> CaseImage:
            return examine_on_grid(
                file, tiling, lambda _: CaseImage(make_pending_result(file.name), None, job=tiling)
            )

        runtime = self._runtimes[loaded.model.encoder.digest]
        with self.concurrency_limit:
            images = list(examine_files(files, loaded.model, runtime, True, queue_slide))
        originals = [
            file.location
            if (image.digest or image.job) and isinstance(file.location, Path)
            else None
            for file, image in zip(files, images, strict=True)
        ]
        used_paths = {
            directory / file.relative_to(directory).parts[0] for file in originals if file
        }
        for path in set(directory.iterdir()) - used_paths:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        return images, Upload(directory, originals)


def find_model[Loaded: LoadedModel](models: Mapping[str, Loaded], name_or_hash: str) -> Loaded:
    """Return the model with `name_or_hash`, or the first of `models` if that is empty."""
    for loaded in models.values():
        if name_or_hash in ("", loaded.tag.name, loaded.tag.sha256):
            return loaded
    name = name_or_hash[:64] or "for this kind of data"
    raise InputError(f"The model {name} is not loaded. Serve it with --model.")


def _check_length(field_name: str, text: str, max_length: int) -> None:
    if len(text) > max_length:
        raise InputError(f"The {field_name} is longer than the limit of {max_length:,} characters.")
