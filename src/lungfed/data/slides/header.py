"""Print a slide's dimensions and properties as JSON.

This runs in a subprocess, because a corrupt header can crash OpenSlide.
"""

import json
import sys

import openslide

if __name__ == "__main__":
    with openslide.OpenSlide(sys.argv[1]) as slide:
        print(json.dumps([slide.dimensions, dict(slide.properties)]))
