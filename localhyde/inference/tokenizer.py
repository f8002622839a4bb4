"""Text to token ids. Kept apart from the models, because chunking needs it and nothing heavier."""

from pathlib import Path

import tokenizers


class Tokenizer:
    def __init__(self, path: Path) -> None:
        source = tokenizers.Tokenizer.from_file(str(path))
        source.truncation = None
        source.padding = None
        self._compiled = source.compile()

    def encode(self, text: str | tuple[str, str], limit: int | None = None) -> tokenizers.Encoding:
        """A "[SEP]" in the text stays text."""
        truncation = tokenizers.Truncation(max_length=limit) if limit else None
        return self._compiled.encode(text, encode_special_tokens=True, truncation=truncation)
