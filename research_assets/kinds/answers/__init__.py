"""Answers from documentation, folders, databases and the web; and the graphs that users write."""
