"""One index on disk: its schema, text, terms, vectors and their graphs."""
