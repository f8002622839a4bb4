"""Fully local search for confidential folders."""

import os

# onnxruntime reads this once, from native code, as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
