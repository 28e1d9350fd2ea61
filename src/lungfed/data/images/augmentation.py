"""Augmented views of a window, seeded by the image's content so that they match at every site."""

import math

import numpy as np
from PIL import Image, ImageFilter

from lungfed.arrays import Array

# Optical densities of haematoxylin, eosin and the remainder (Ruifrok and Johnston 2001).
STAINS = np.array([[0.65, 0.70, 0.29], [0.07, 0.99, 0.11], [0.27, 0.57, 0.78]])
_DENSITY = -np.log(np.arange(1, 257, dtype=np.float32) / 256)
_BICUBIC = Image.Resampling.BICUBIC


def make_near_view(window: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Return a weak augmentation: flipped, rotated, and with small changes of stain and focus."""
    rotated = _rotate_window(_flip_window(window, rng), rng.uniform(-25, 25))
    return _jitter_sharpness(_to_image(_jitter_stains(rotated, rng, 0.2), window.size), rng)


def make_far_view(window: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Return a strong augmentation that imitates another laboratory's scale and colours.

    Within one dataset, colour alone can predict the class. This view removes that cue.
    """
    zoomed = zoom_window(
        _flip_window(window, rng), math.exp(rng.uniform(math.log(0.45), math.log(1.4))), rng
    )
    channels = _jitter_colours(_jitter_stains(zoomed, rng, 0.3), rng)
    return _jitter_sharpness(_to_image(channels, window.size), rng)


VIEWS = (make_near_view, make_far_view)


def zoom_window(window: Image.Image, factor: float, rng: np.random.Generator) -> Image.Image:
    """Magnify a random crop by `factor`; or, if `factor` < 1, shrink and pad by reflection."""
    side = window.width
    if factor >= 1:
        crop_side = side / factor
        left, top = rng.uniform(0, side - crop_side, 2)
        box = (left, top, min(side, left + crop_side), min(side, top + crop_side))
        return window.resize(window.size, _BICUBIC, box)
    scaled_side = round(side * factor)
    pixels = np.asarray(window.resize((scaled_side, scaled_side), _BICUBIC))
    return Image.fromarray(np.pad(pixels, [(0, side - scaled_side)] * 2 + [(0, 0)], "symmetric"))


def _flip_window(window: Image.Image, rng: np.random.Generator) -> Image.Image:
    method = int(rng.integers(8))
    return window if method == 7 else window.transpose(Image.Transpose(method))


def _rotate_window(window: Image.Image, degrees: float) -> Image.Image:
    """Rotate about the centre, magnified just enough to leave no empty corner."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    a, b = cos / (cos + abs(sin)), sin / (cos + abs(sin))
    centre = window.width / 2
    matrix = (a, b, centre * (1 - a - b), -b, a, centre * (1 + b - a))
    return window.transform(window.size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)


def _jitter_stains(window: Image.Image, rng: np.random.Generator, strength: float) -> Array:
    """Perturb each stain's amount and hue, and the illumination. Return one row per channel."""
    amounts = np.diag(np.exp(rng.uniform(-strength, strength, 3)))
    hues = STAINS + rng.normal(0, 0.12 * strength, (3, 3))
    mixing = (np.linalg.inv(STAINS) @ amounts @ hues).astype(np.float32)
    exposure = rng.uniform(-0.3 * strength, 0.3 * strength, (3, 1)).astype(np.float32)
    densities = np.stack([_DENSITY.take(np.asarray(band).ravel()) for band in window.split()])
    # einsum, because BLAS would start threads that compete with the encoder's.
    return np.minimum(256 * np.exp(exposure - np.einsum("cd,cn->dn", mixing, densities)) - 1, 255)


def _jitter_colours(channels: Array, rng: np.random.Generator) -> Array:
    """Give each channel a random mean and contrast within the range of H&E sections."""
    mean = np.minimum(rng.uniform(80, 190) + rng.uniform([15, 0, 10], [70, 0, 85]), 235)
    deviation = rng.uniform(25, 55) * rng.uniform([0.65, 1, 0.5], [1.05, 1, 0.9])
    gain = deviation / (channels.std(axis=1) + 1)
    offset = mean - gain * channels.mean(axis=1)
    return channels * gain[:, None].astype(np.float32) + offset[:, None].astype(np.float32)


def _to_image(channels: Array, size: tuple[int, int]) -> Image.Image:
    bands = channels.round().clip(0, 255).astype(np.uint8)
    return Image.merge("RGB", [Image.fromarray(band.reshape(size[::-1])) for band in bands])


def _jitter_sharpness(window: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Randomise sharpness, so that a merely resampled image is not out of distribution."""
    # Not `ImageEnhance.Sharpness`, whose rounding differs between Pillow 12 and 13. Cached features
    # and the ledger of an unfinished study depend on every bit of a view.
    smooth = np.asarray(window.filter(ImageFilter.SMOOTH), np.float32)
    pixels = smooth + np.float32(rng.uniform(0.3, 2.8)) * (np.asarray(window) - smooth)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
