"""Images per second and peak memory in fine-tuning, against a plain PyTorch loop.

Each candidate runs in a separate process, reads image files, and uses CUDA if it is available.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from common import B3, IS_TINY, choose_size, get_b3_options, parse_data_directory, run_measured

DEVICE = "cuda" if shutil.which("nvidia-smi") else "cpu"
IMAGE_COUNT = 175
BATCH_SIZE, SIDE_PX = choose_size((32, 300), (2, 32))
WARM_UP_STEPS, TIMED_STEPS = (10, 60) if DEVICE == "cuda" else (1, 3)


class TimingFinishedError(Exception):
    pass


def train_plain(data_directory, images_directory, record_step):
    """Run a plain PyTorch loop, with the usual bfloat16 and eight loader workers on CUDA."""
    import timm
    import torch
    from torch.utils.data import DataLoader, RandomSampler
    from torchvision import datasets, transforms

    augmentations = [
        transforms.Resize((SIDE_PX, SIDE_PX)),
        transforms.RandomHorizontalFlip(),
        transforms.RandomVerticalFlip(),
        transforms.RandomAffine(15, scale=(0.9, 1.1)),
        transforms.ColorJitter(0.2),
        transforms.ToTensor(),
    ]
    images = datasets.ImageFolder(images_directory, transforms.Compose(augmentations))
    sampler, is_cuda = RandomSampler(images, True, 1000 * BATCH_SIZE), DEVICE == "cuda"
    loader = DataLoader(
        images, BATCH_SIZE, sampler=sampler, num_workers=8 * is_cuda, pin_memory=is_cuda
    )
    model = timm.create_model(B3, pretrained=not IS_TINY, num_classes=5).to(DEVICE).train()
    optimiser = torch.optim.Adam(model.parameters(), 1e-3)
    for x, y in loader:
        optimiser.zero_grad()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=is_cuda):
            logits = model(x.to(DEVICE, non_blocking=True))
        torch.nn.functional.cross_entropy(logits, y.to(DEVICE), label_smoothing=0.1).backward()
        optimiser.step()
        record_step()


def train_lungfed(data_directory, images_directory, record_step, is_compiled=False, **options):
    import lungfed
    from lungfed.models.image.acceleration import MIN_IMAGES_TO_COMPILE

    MIN_IMAGES_TO_COMPILE[DEVICE] = 0 if is_compiled else float("inf")

    def track_progress(items, task, total):
        for item in items:
            yield item
            if task == "Training at a site":
                record_step()

    options |= {"method": "fedavg", "sites": 1, "split": "random", "batch_size": BATCH_SIZE}
    options |= {"rounds": 1, "local_epochs": 100, "device": DEVICE}
    with tempfile.TemporaryDirectory() as output_directory:
        lungfed.train(images_directory, output_directory, progress=track_progress, **options)


def train_paper_recipe(data_directory, *arguments, **options):
    options |= {"recipe": "paper", "window_px": SIDE_PX, **get_b3_options(data_directory)}
    train_lungfed(data_directory, *arguments, **options)


CANDIDATES = {
    "plain loop, the paper's recipe": train_plain,
    "lungfed, the paper's recipe": train_paper_recipe,
    "lungfed, the default recipe": train_lungfed,
}
if DEVICE == "cuda":
    CANDIDATES["lungfed, the paper's recipe, compiled"] = lambda *arguments: train_paper_recipe(
        *arguments, is_compiled=True
    )


def time_candidate(name, data_directory, images_directory, result_path):
    import torch

    step_times = []

    def record_step():
        if DEVICE == "cuda" and len(step_times) + 1 in (WARM_UP_STEPS, WARM_UP_STEPS + TIMED_STEPS):
            torch.cuda.synchronize()
        step_times.append(time.perf_counter())
        if len(step_times) == WARM_UP_STEPS + TIMED_STEPS:
            raise TimingFinishedError

    try:
        CANDIDATES[name](Path(data_directory), images_directory, record_step)
    except TimingFinishedError:
        seconds = step_times[-1] - step_times[WARM_UP_STEPS - 1]
        Path(result_path).write_text(str(BATCH_SIZE * TIMED_STEPS / seconds))


def compare_candidates(data_directory):
    files = sorted((data_directory / "lc25000").glob("*/*"))
    with tempfile.TemporaryDirectory() as temp_directory:
        images_directory = Path(temp_directory, "images")
        result_path = Path(temp_directory, "result")
        for file in files[:: max(1, round(len(files) / IMAGE_COUNT))]:
            (images_directory / file.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, images_directory / file.parent.name)
        for name in CANDIDATES:
            paths = data_directory, images_directory, result_path
            seconds, peak_mb = run_measured([sys.executable, __file__, name, *paths])
            print(
                f"{name}, on {DEVICE}: {float(result_path.read_text()):.2f} images per second, "
                f"peak {peak_mb:.0f} MB of main memory, {seconds:.0f} s in total",
                flush=True,
            )


if __name__ == "__main__":
    if len(sys.argv) == 5:
        time_candidate(*sys.argv[1:])
    else:
        compare_candidates(parse_data_directory(__doc__))
