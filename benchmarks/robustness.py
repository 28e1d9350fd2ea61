"""The bundled model's results on out-of-distribution and perturbed images."""

import io
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from common import parse_data_directory
from PIL import Image, ImageFilter

import lungfed
from lungfed.data.images.augmentation import zoom_window
from lungfed.data.manifest import read_manifest
from lungfed.data.splitting.groups import apply_groups_file
from lungfed.data.splitting.sites import arrange_sites
from lungfed.data.splitting.split import TEST
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.encoded_dataset import encode_examples
from lungfed.models.image.feature_cache import open_feature_cache
from lungfed.progress import ignore_progress
from lungfed.workflows.modalities.image.loader import partition_images

data_directory = parse_data_directory(__doc__)
model = lungfed.load_model()
malignant_classes = {label.name for label in model.labels if label.nature == "malignant"}


def print_results(title, directory, is_malignant=None):
    results = lungfed.predict(directory, model).results
    statuses = Counter(result.status for result in results)
    line = f"{title}: {len(results)} images, {dict(sorted(statuses.items()))}"
    if is_malignant:
        predicted_labels = [max(r.probabilities, key=r.probabilities.get) for r in results]
        error_statuses = [
            result.status
            for result, label in zip(results, predicted_labels, strict=True)
            if (label in malignant_classes) != is_malignant(result.name)
        ]
        line += f"; wrong about malignancy {len(error_statuses)}"
        line += f", of which ok {error_statuses.count('ok')}"
    print(line)


def is_in_malignant_directory(name):
    return name.partition("/")[0] in malignant_classes


print_results("not_histology", data_directory / "not_histology")
print_results("lc25000_768", data_directory / "lc25000_768", is_in_malignant_directory)
for directory in sorted((data_directory / "other_labs").iterdir()):
    is_tumour = directory.name.endswith("tumour")
    is_malignant = (
        None if directory.name == "neither" else lambda name, is_tumour=is_tumour: is_tumour
    )
    print_results(f"other_labs/{directory.name}", directory, is_malignant)

manifest = read_manifest(data_directory / "lc25000")
examples = apply_groups_file(manifest, data_directory / "lc25000_groups.csv").examples
with open_feature_cache(open_runtime(model.encoder)) as cache:
    sites = arrange_sites(examples)
    dataset = encode_examples(examples, model.labels, cache, ignore_progress)
splits = partition_images(dataset, sites, "auto", model.provenance.seed).plan.splits
test_examples = [e for e, split in zip(dataset.examples, splits, strict=True) if split == TEST]
images = [Image.open(io.BytesIO(example.file.read())) for example in test_examples]
rng = np.random.default_rng(0)


def match_random_histogram(image):
    """Match each channel's histogram of `image` to that of a random test image, of any class."""
    reference = images[rng.integers(len(images))]
    source, target = (
        np.reshape(i.histogram(), (3, 256)).cumsum(axis=1) for i in (image, reference)
    )
    lookup_table = np.concatenate([*map(np.searchsorted, target, source, strict=True)])
    return image.point(lookup_table.tolist())


for title, transform in {
    "unchanged": lambda image: image,
    "another image's colours": match_random_histogram,
    "half the magnification": lambda image: zoom_window(image, 0.5, rng),
    "1.5 times the magnification": lambda image: zoom_window(image, 1.5, rng),
    "blurred by 1.5 px": lambda image: image.filter(ImageFilter.GaussianBlur(1.5)),
}.items():
    with tempfile.TemporaryDirectory() as temp_directory:
        for index, (example, image) in enumerate(zip(test_examples, images, strict=True)):
            Path(temp_directory, example.label).mkdir(exist_ok=True)
            transform(image).save(Path(temp_directory, example.label, f"{index}.bmp"))
        accuracy = lungfed.evaluate(temp_directory, model).metrics.accuracy
        heading = f"test images, {title} (accuracy {accuracy:.1%})"
        print_results(heading, temp_directory, is_in_malignant_directory)
