"""The run directory: atomic writes, lease, hashes, edits, history and evidence."""
