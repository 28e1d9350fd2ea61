"""The detection paper's augmentation (section IV.B), applied per batch on the batch's device."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample

from lungfed.hyperparameters import FineTuningRecipe


def augment_batch(windows: Tensor, recipe: FineTuningRecipe, rng: np.random.Generator) -> Tensor:
    """Return randomly augmented `windows`, which have the shape (batch, height, width, 3).

    Corners outside the source window are filled by reflection.
    """
    batch_size = len(windows)
    angle = np.radians(recipe.rotation_degrees) * rng.uniform(-1, 1, batch_size)
    zoom = 1 + recipe.zoom * rng.uniform(-1, 1, batch_size)
    mirror = rng.choice([1, -1] if recipe.flips else [1], (batch_size, 2, 1))
    gain = 1 + recipe.brightness * rng.uniform(-1, 1, (batch_size, 1, 1, 1))
    cos, sin, zero = np.cos(angle) / zoom, np.sin(angle) / zoom, np.zeros(batch_size)
    matrices = np.array([[cos, -sin, zero], [sin, cos, zero]]).transpose(2, 0, 1) * mirror

    pixels = windows.permute(0, 3, 1, 2).float()
    grid = affine_grid(pixels.new_tensor(matrices), list(pixels.shape), align_corners=False)
    warped = grid_sample(pixels, grid, padding_mode="reflection", align_corners=False)
    brightened = torch.clamp(warped * pixels.new_tensor(gain), max=255)
    return brightened.permute(0, 2, 3, 1).contiguous()
