"""A background worker that examines uploaded slides one at a time, oldest first.

The job queue is in the case store, so pending jobs resume after a restart.
"""

import logging
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from lungfed.data.files import ImageFile
from lungfed.models.encoders.runtime import Runtime
from lungfed.models.image.model import ImageModel
from lungfed.review.case import CaseImage
from lungfed.review.examination import examine_on_grid
from lungfed.review.results import make_unreadable_result
from lungfed.web.model_registry import LoadedModel
from lungfed.web.storage.case_store import CaseStore, NoSuchCaseError, SlideJob

log = logging.getLogger(__name__)


# A slide that has crashed the server this many times is marked unreadable, to end the crash loop.
MAX_ATTEMPTS = 3

_RETRY_SECONDS = 30


class _JobCancelled(Exception):
    """The server is stopping, or the case was deleted."""


class SlideJobs:
    def __init__(
        self,
        store: CaseStore,
        models: Mapping[str, LoadedModel[ImageModel]],
        runtimes: Mapping[str, Runtime],
    ) -> None:
        self._runtimes = runtimes  # Keyed by encoder digest.
        self._store, self._models = store, models
        self._wakeup, self._is_stopping = threading.Event(), False
        self._current_progress: tuple[SlideJob, int, int] | None = None
        self._thread = threading.Thread(target=self._run_worker, daemon=True)
        self._thread.start()

    def notify_worker(self) -> None:
        self._wakeup.set()

    def close(self) -> None:
        self._is_stopping = True
        self.notify_worker()
        self._thread.join(10)

    def get_progress(self, case_id: str) -> dict[int, tuple[int, int]]:
        """Return (tiles done, total tiles) by image index. A queued slide has (0, 0)."""
        progress = {
            job.image_index: (0, 0) for job in self._store.list_jobs() if job.case_id == case_id
        }
        if (current := self._current_progress) and current[0].case_id == case_id:
            job, done, total = current
            progress |= {job.image_index: (done, total)} if job.image_index in progress else {}
        return progress

    def _run_worker(self) -> None:
        while not self._is_stopping:
            self._wakeup.clear()
            try:
                jobs = self._store.list_jobs()
                if job := next((job for job in jobs if job.model_sha256 in self._models), None):
                    self._run_job(job)
                else:
                    self._wakeup.wait()
            except (OSError, sqlite3.Error) as error:
                log.warning(f"A slide's result could not be saved ({error}).")
                self._wakeup.wait(_RETRY_SECONDS)

    def _run_job(self, job: SlideJob) -> None:
        self._store.adjust_attempt_count(job, 1)
        try:
            with suppress(NoSuchCaseError):
                self._store.finish_job(job, self._examine_slide(job))
        except _JobCancelled:
            self._store.adjust_attempt_count(job, -1)
        finally:
            self._current_progress = None

    def _examine_slide(self, job: SlideJob) -> CaseImage:
        from lungfed.review.slides.examination import examine_slide

        def track_progress[T](items: Iterable[T], task: str, total: int) -> Iterator[T]:
            for done, item in enumerate(items):
                if self._is_stopping or not (done % 50 or self._store.has_case(job.case_id)):
                    raise _JobCancelled
                self._current_progress = job, done, total
                yield item

        loaded, file = self._models[job.model_sha256], ImageFile(job.name, job.original_path)
        try:
            if job.attempts < MAX_ATTEMPTS:
                runtime = self._runtimes[loaded.model.encoder.digest]
                return examine_on_grid(
                    file,
                    job.tiling,
                    lambda grid: examine_slide(grid, loaded.model, runtime, track_progress),
                )
        except _JobCancelled:
            raise
        except Exception:
            log.exception("Examining a slide failed.")
        return CaseImage(make_unreadable_result(job.name, "examining this slide failed"), None)
