"""The verbs and their arguments. Each imports only what it needs, so that reading is quick."""
