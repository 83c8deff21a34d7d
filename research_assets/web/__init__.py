"""The app: requests in, pages out. It keeps nothing of its own."""
