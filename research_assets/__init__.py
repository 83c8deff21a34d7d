"""Research Assets. Public: the `research` command, `api`, `schema` and `definitions`. The rest is internal."""

__version__ = "0.1.0"
