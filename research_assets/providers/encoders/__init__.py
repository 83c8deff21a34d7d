"""Local sentence encoders, and their download."""

import os

# Read as ONNX Runtime loads. Without it, the runtime reports to Microsoft even after `disable_telemetry_events`.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
