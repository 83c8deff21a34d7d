"""Research Assets. Public: the `research` command, `api`, `schema`, `plugins` and `definitions`."""

__version__ = "0.1.0"
