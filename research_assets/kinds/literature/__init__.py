"""Which papers answer a question, and what they found."""
