"""The run directory: atomic writes, lease, staleness, edits, history, evidence. It knows nothing of shopping."""
