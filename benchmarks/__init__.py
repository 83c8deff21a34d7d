"""`make bench`: speed and memory against the targets in docs/performance.md. These are measurements, not tests."""
