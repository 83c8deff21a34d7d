"""From documents to passages, and from a question to the best of them. No network."""
