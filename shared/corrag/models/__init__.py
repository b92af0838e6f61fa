"""Local models: converted to ONNX once, then served without torch."""

import os

# From its import on, ONNX Runtime would otherwise report to Microsoft and keep a device id.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
