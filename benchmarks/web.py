"""Web app latency: uploads against timm, eight concurrent clients, and a long worklist."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import peers
from common import choose_size, parse_data_directory, time_alternately
from served import serve_app

from lungfed.web.storage.case_store import CaseStore, Upload

LOAD_SECONDS, WORKLIST_CASE_COUNT = choose_size((60, 10_000), (0.6, 30))
BASELINE_IMAGE_COUNT = choose_size(20, 2)  # The case size at which timm is also timed.

files = sorted((parse_data_directory(__doc__) / "lc25000_768").glob("*/*"))


def time_case_sizes(app):
    client = app.create_client()
    for image_count in choose_size((1, 5, 10, 20, 200), (BASELINE_IMAGE_COUNT,)):
        paths = list(islice(cycle(files), image_count))
        candidates = {"app": partial(app.upload_and_view_case, client, paths)}
        if image_count == BASELINE_IMAGE_COUNT:
            candidates |= {
                size: partial(peers.classify_files, paths, peers.run_timm, size)
                for size in (1, image_count)
            }
        seconds = time_alternately(candidates, repeat_count=3)
        app_seconds = seconds.pop("app")
        print(
            f"{image_count} images: {1000 * app_seconds:.0f} ms, "
            f"{1000 * app_seconds / image_count:.1f} ms per image, "
            f"{image_count / app_seconds:.0f} images/s, peak {app.read_peak_megabytes():.0f} MB"
        )
        for batch_size, timm_seconds in seconds.items():
            ratio = timm_seconds / app_seconds
            print(f"  timm, batch size {batch_size}: {1000 * timm_seconds:.0f} ms ({ratio:.1f}x)")


def run_load_test(app):
    def upload_until_deadline(client_index):
        client, case_ids, deadline = app.create_client(), [], time.monotonic() + LOAD_SECONDS
        paths = list(islice(cycle(files), client_index * 5, client_index * 5 + 5))
        while not case_ids or time.monotonic() < deadline:
            case_ids.append(app.upload_and_view_case(client, paths))
        return case_ids

    with ThreadPoolExecutor(8) as pool:
        results, memory_mb = pool.map(upload_until_deadline, range(8)), []
        for _ in range(6):
            time.sleep(LOAD_SECONDS / 6)
            memory_mb.append(round(app.read_megabytes()))
        case_ids = [case_id for client_case_ids in results for case_id in client_case_ids]
    print(f"Eight clients: {len(case_ids)} cases of 5 images, no error; MB every 10 s: {memory_mb}")
    return case_ids


with tempfile.TemporaryDirectory() as store_directory:
    with serve_app(store_directory) as app:
        time_case_sizes(app)
        case_ids = run_load_test(app)
    with closing(CaseStore(Path(store_directory))) as store:
        intact_count = sum(len(store.read_case(case_id).images) == 5 for case_id in case_ids)
        print(f"  intact after kill -9: {intact_count} of {len(case_ids)}")
        case = store.read_case(case_ids[0], with_files=False)
        for number in range(store.query_worklist()[1], WORKLIST_CASE_COUNT):
            with store.create_upload_directory() as upload_directory:
                upload = Upload(upload_directory, [None] * 5)
                store.create_case(replace(case, title=f"Case {number}"), upload)
    with serve_app(store_directory) as app:
        client = app.create_client()
        queries = ("", "?page=200", "?search=9876", "?priority=benign&state=open")
        page_seconds = time_alternately(
            {query: partial(client.get, app.url + query) for query in queries}
        )
        print(
            f"Worklist of {WORKLIST_CASE_COUNT:,}:",
            {q or "first page": f"{1000 * s:.0f} ms" for q, s in page_seconds.items()},
        )
