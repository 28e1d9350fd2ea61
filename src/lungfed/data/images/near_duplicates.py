"""Finding copies of an image that were rotated, flipped, zoomed, shifted or recoloured.

The candidates are each image's nearest neighbours in feature space. A pair is kept if its pixels
align under some rotation, flip and zoom about the centre. The alignment threshold is lower if the
features are also far closer than chance.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from lungfed.arrays import Array
from lungfed.data.images.features import NEAR, PLAIN, ImageFeatures
from lungfed.progress import Progress, ignore_progress
from lungfed.threads import limit_blas_threads

_RING_COUNT, _ANGLE_COUNT, _THUMBNAIL_PX = 20, 64, 56
_MAX_ZOOM_RINGS = 5  # A ring is 9% wider than the last, so this is a zoom of 1.5.
_MIN_ALIGNMENT = 0.6
_MIN_NEIGHBOURS = 8
_MIN_PAIRS = 4000  # In a small dataset, neighbours are unreliable and more pairs are affordable.
_MIN_ALIGNMENT_PLUS_COSINE = 0.9
_MAX_AXES = 256
_IMAGES_PER_AXIS = 6  # With more axes than distinct images, even copies would be far apart.
_MAX_SAMPLE_SIZE = 3000
_BLOCK_SIZE = 256


def compute_polar_signature(image: Image.Image) -> bytes:
    """Sample brightness on a log-polar grid, in which rotation and zoom become translations."""
    from scipy.ndimage import map_coordinates

    thumbnail = np.asarray(ImageOps.fit(image.convert("L"), (_THUMBNAIL_PX, _THUMBNAIL_PX)))
    centre = (_THUMBNAIL_PX - 1) / 2
    # Sample only the centre: further out, the slight stretch from rotation tools breaks the match.
    radii = np.geomspace(3, 16, _RING_COUNT)[:, None]
    angles = np.linspace(0, 2 * np.pi, _ANGLE_COUNT, endpoint=False)
    points = [centre + radii * np.sin(angles), centre + radii * np.cos(angles)]
    return map_coordinates(thumbnail, points, order=1).tobytes()


@limit_blas_threads()
def find_near_duplicates(
    image_count: int, features: Callable[[int], ImageFeatures], progress: Progress = ignore_progress
) -> list[tuple[int, int]]:
    """Return pairs of image indices, below `image_count`, that show the same tissue region."""
    if image_count < 2:
        return []
    vectors = _embed_images(image_count, features)
    # With few axes, cosine similarities are often high by chance.
    cosine_weight = (vectors.shape[1] / _MAX_AXES) ** 0.25
    neighbour_count = min(max(_MIN_NEIGHBOURS, _MIN_PAIRS // image_count), image_count - 1)
    pairs = []
    starts = range(0, image_count, _BLOCK_SIZE)
    for start in progress(starts, "Finding near-duplicates", len(starts)):
        for index, cosines in enumerate(vectors[start : start + _BLOCK_SIZE] @ vectors.T, start):
            cosines[index] = -np.inf
            nearest = np.argpartition(cosines, -neighbour_count)[-neighbour_count:]
            signatures = [features(i).signature for i in (index, *nearest.tolist())]
            alignment = _compute_alignment(signatures)
            is_match = alignment >= _MIN_ALIGNMENT
            is_match |= alignment + cosine_weight * cosines[nearest] >= _MIN_ALIGNMENT_PLUS_COSINE
            pairs += [(index, neighbour) for neighbour in nearest[is_match].tolist()]
    return pairs


def _embed_images(count: int, features: Callable[[int], ImageFeatures]) -> NDArray[np.float32]:
    """Return a unit vector for each image, by linear discriminant analysis of its features.

    The axes maximise the variance between images, relative to the variance between each image and
    its near view.
    """
    from scipy import linalg

    sample = np.linspace(0, count - 1, min(count, _MAX_SAMPLE_SIZE)).astype(int).tolist()
    plain, near = np.stack([features(i).rows[[PLAIN, NEAR]] for i in sample], 1, dtype=np.float32)
    mean, scale = plain.mean(axis=0), plain.std(axis=0) + 1
    standardised, view_deltas = (plain - mean) / scale, (near - plain) / scale
    width = len(mean)
    within = view_deltas.T @ view_deltas / len(sample) + 0.02 * np.eye(width, dtype=np.float32)
    axis_count = min(_MAX_AXES, max(len(sample) // _IMAGES_PER_AXIS, 4), width)
    variances, axes = linalg.eigh(
        standardised.T @ standardised, within, subset_by_index=(width - axis_count, width - 1)
    )
    axes /= np.sqrt(np.maximum(variances, 1e-6))

    vectors = np.empty((count, axis_count), np.float32)
    for start in range(0, count, _BLOCK_SIZE):
        rows = [features(i).rows[PLAIN] for i in range(start, min(start + _BLOCK_SIZE, count))]
        block = (np.array(rows, np.float32) - mean) / scale @ axes
        vectors[start : start + _BLOCK_SIZE] = block / (
            np.linalg.norm(block, axis=1)[:, None] + 1e-12
        )
    return vectors


def _compute_alignment(signatures: list[bytes]) -> Array:
    """Return the correlation of `signatures[0]` with each other signature.

    Each correlation is the maximum over rotations, flips and zooms.
    """
    rings = np.frombuffer(b"".join(signatures), np.uint8).reshape(-1, _RING_COUNT, _ANGLE_COUNT)
    spectra = np.fft.rfft(rings.astype(np.float32))
    # Low frequencies match by chance, so weight high frequencies more, and drop each ring's mean.
    spectra *= np.sqrt(np.arange(spectra.shape[2], dtype=np.float32))
    spectra /= np.linalg.norm(spectra, axis=2, keepdims=True) + 1e-3
    zooms = np.arange(-_MAX_ZOOM_RINGS, _MAX_ZOOM_RINGS + 1)
    padded = np.pad(spectra[0], [(_MAX_ZOOM_RINGS, _MAX_ZOOM_RINGS), (0, 0)])
    zoomed = padded[_MAX_ZOOM_RINGS + zooms[:, None] + np.arange(_RING_COUNT)]
    zoomed /= (_RING_COUNT - np.abs(zooms))[:, None, None]
    # Omitting the conjugate correlates with the mirror image.
    templates = np.concatenate([zoomed.conj(), zoomed])
    products = spectra[1:].transpose(2, 0, 1) @ templates.transpose(2, 1, 0)
    return np.fft.irfft(products, axis=0).max(axis=(0, 2)) * _ANGLE_COUNT / 2
