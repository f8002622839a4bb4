"""Measurements of speed and quality. Run each as `python -m benchmarks.NAME` on a quiet machine."""

import localhyde  # noqa: F401  Importing it first turns onnxruntime's telemetry off.
