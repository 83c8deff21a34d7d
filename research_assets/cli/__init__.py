"""The `research` command: arguments in, text out."""
