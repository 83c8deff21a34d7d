"""Sites, folders and databases."""
