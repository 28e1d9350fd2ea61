"""The baseline: the detection paper's EfficientNet-B3 at 300 px, run with plain timm."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import openslide
import timm
import torch
from common import B3, IS_TINY
from PIL import Image
from torch.utils.data import DataLoader, Dataset

MODEL = timm.create_model(B3, pretrained=not IS_TINY, num_classes=5).eval()
_MEAN, _STD = (np.float32(MODEL.pretrained_cfg[name]) for name in ("mean", "std"))


def load_image(path: Path) -> np.ndarray:
    return preprocess_image(Image.open(path))


def preprocess_image(image: Image.Image) -> np.ndarray:
    image = image.convert("RGB").resize((300, 300), Image.Resampling.BICUBIC)
    return ((np.asarray(image, np.float32) / 255 - _MEAN) / _STD).transpose(2, 0, 1)


def run_timm(batch: np.ndarray) -> np.ndarray:
    with torch.inference_mode():
        return MODEL(torch.from_numpy(batch)).numpy()


def classify_files(files: Sequence[Path], forward: Callable, batch_size: int) -> None:
    for start in range(0, len(files), batch_size):
        batch_files = files[start : start + batch_size]
        forward(np.ascontiguousarray([load_image(path) for path in batch_files]))


class PatchDataset(Dataset):
    def __init__(self, path, corners, side_px):
        self.path, self.corners, self.side_px, self.slide = path, corners, side_px, None

    def __len__(self):
        return len(self.corners)

    def __getitem__(self, index):
        self.slide = self.slide or openslide.OpenSlide(self.path)
        size = self.side_px, self.side_px
        return preprocess_image(self.slide.read_region(self.corners[index], 0, size))


def classify_slide(path, corners, side_px):
    """Classify the patches at `corners` as WSInfer does. Forking avoids the worker's imports."""
    patches = PatchDataset(path, corners, side_px)
    for batch in DataLoader(patches, batch_size=4, num_workers=1, multiprocessing_context="fork"):
        run_timm(batch.numpy())
