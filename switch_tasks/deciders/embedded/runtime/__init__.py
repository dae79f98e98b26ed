"""Runs the networks: on ONNX Runtime in 8-bit integers, or else on PyTorch. Every call here blocks."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime would otherwise report to its makers.
