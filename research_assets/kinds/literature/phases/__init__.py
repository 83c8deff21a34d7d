"""One module per artifact: typed inputs in, one artifact out."""
