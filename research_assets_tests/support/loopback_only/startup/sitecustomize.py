"""Python runs this as it starts, since `install` puts this folder on PYTHONPATH."""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

# By its path, since the tests' package need not be importable in a subprocess.
spec = spec_from_file_location("loopback_only_guard", Path(__file__).parent.parent / "guard.py")
guard = module_from_spec(spec)
spec.loader.exec_module(guard)
guard.guard_sockets()
