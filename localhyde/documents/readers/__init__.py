"""One reader per format, and what they share. `documents.parts` is their interface."""
