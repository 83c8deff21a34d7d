"""Checks a requirement, such as "free parking" or "under 7 kg", against what pages say about one candidate."""
