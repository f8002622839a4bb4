"""The public API, which the CLI and the UI are thin shells over."""
