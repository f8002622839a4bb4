"""Measurements of speed and quality. Run each as `python -m benchmarks.NAME` on a quiet machine."""

import os

import localhyde  # noqa: F401  Importing it first turns onnxruntime's telemetry off.

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is not compiled at each launch.
