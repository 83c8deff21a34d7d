"""Local sentence encoders, and their download."""
