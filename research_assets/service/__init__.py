"""The use cases. Nothing here prints, exits or sets an environment variable."""
