"""Finds scores in text, in markup and in structured data, and checks a score against its quote."""
