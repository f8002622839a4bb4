"""Measurements of speed and quality. Run `make bench`, or one with a `main` by name, on a quiet machine."""

import os

import localhyde  # noqa: F401  Importing it first turns onnxruntime's telemetry off.

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is not compiled at each launch.
