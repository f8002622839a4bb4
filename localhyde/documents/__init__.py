"""From a folder to passages that know their place: walking, reading and chunking."""
