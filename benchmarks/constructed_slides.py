"""Slides assembled from tiles, with a known layout. Tests use them too."""

import json

import numpy as np
import tifffile
from PIL import Image

BACKGROUND_RGB = (243, 242, 245)
# The TIFF description of a Leica slide: an 896 by 672 px scan at an offset of (3000, 1400) px.
LEICA = """<?xml version="1.0"?><scn xmlns="http://www.leica-microsystems.com/scn/2010/10/01">
<collection sizeX="4000000" sizeY="3000000"><barcode>MQ==</barcode><image>
<creationDate>2020</creationDate><device model="m" version="1"/>
<pixels sizeX="896" sizeY="672"><dimension sizeX="896" sizeY="672" r="0" ifd="0"/></pixels>
<view sizeX="448000" sizeY="336000" offsetX="1500000" offsetY="700000"/>
<scanSettings><objectiveSettings><objective>20</objective></objectiveSettings>
<illuminationSettings><numericalAperture>0.4</numericalAperture>
<illuminationSource>brightfield</illuminationSource></illuminationSettings>
</scanSettings></image></collection></scn>"""


def assemble(layout, side_px=224):
    """Return a mosaic of `layout`, a list of rows of tiles in which None is background."""
    image = Image.new("RGB", (side_px * len(layout[0]), side_px * len(layout)), BACKGROUND_RGB)
    for y, row in enumerate(layout):
        for x, tile in enumerate(row):
            if tile is not None:
                image.paste(tile.resize((side_px, side_px)), (x * side_px, y * side_px))
    return image


def write_slide(path, image, microns=0.5, downsamples=(1, 4), compression="zlib", **base_options):
    """Write `image` as a tiled, pyramidal TIFF. `base_options` apply to level 0 only."""
    options = {"tile": (256, 256), "compression": compression, "metadata": None}
    options["compressionargs"] = {"level": 92 if compression == "jpeg" else 1}
    if microns:
        resolution = {"resolution": (1e4 / microns,) * 2, "resolutionunit": "CENTIMETER"}
        base_options = resolution | base_options
    with tifffile.TiffWriter(path) as writer:
        for downsample in downsamples:
            level_options = base_options if downsample == 1 else {"subfiletype": 1}
            writer.write(np.asarray(image.reduce(downsample)), **options, **level_options)
    return path


def annotation(label, left, top, right, bottom):
    """Return a rectangular annotation, as a GeoJSON feature in QuPath's export format."""
    ring = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
    return {
        "type": "Feature",
        "geometry": {"type": "Polygon", "coordinates": [ring]},
        "properties": {"objectType": "annotation", "classification": {"name": label}},
    }


def write_annotations(path, features):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path
