"""Searching one index or several."""

from collections import deque
from collections.abc import Generator, Sequence
from functools import reduce
from typing import Any

from localhyde.errors import EncoderMismatchError, ModelMissingError
from localhyde.indexing.encoders import encoder_for
from localhyde.inference.installed import Model, chosen
from localhyde.options import Options
from localhyde.search import browsing
from localhyde.search.inquiry import Models
from localhyde.search.results import Coverage, Hit, Results
from localhyde.search.scope import Scope
from localhyde.search.stages import stages
from localhyde.store.vectors import Floats


class Searcher:
    """Every method may be called from any thread, also while an update runs."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        self.scopes = scopes

    def search(self, query: str, mode: str = "auto", k: int | None = 10, **options: Any) -> Results:
        """`options` are the other fields of `Options`."""
        return deque(self.stages(query, mode, k, **options), maxlen=1)[0]

    def stages(
        self, query: str, mode: str = "auto", k: int | None = 10, **options: Any
    ) -> Generator[Results, None, None]:
        """First results, the hypotheses as they grow, then final results. Closing it stops the writer."""
        return stages(self.scopes, self.models(mode), query, Options(mode, k, **options), self.coverage())

    def models(self, mode: str = "auto") -> Models:
        """The installed models that a mode uses. None is loaded."""
        return Models(
            self.encoder() if mode != "keyword" else None,
            chosen("writer") if mode in ("auto", "hyde") else None,
            chosen("reranker") if mode == "auto" else None,
        )

    def encoder(self) -> Model | None:
        found = {model.identity: model for scope in self.scopes if (model := encoder_for(scope.store))}
        if len(found) > 1:
            names = " and ".join(sorted(model.name for model in found.values()))
            raise EncoderMismatchError(
                f"These indexes were made by different encoders, {names}. "
                "Search them apart, or with --mode keyword."
            )
        return next(iter(found.values()), None)

    def coverage(self) -> Coverage:
        return reduce(Coverage.joined, (scope.coverage() for scope in self.scopes))

    def document(self, hit: Hit, around: int | None = None) -> list[Hit]:
        """The passages of a hit's document in order, all or that many on each side, marked like the hit."""
        return browsing.document_of(self.scopes, hit, around)

    def vectors(self, hits: Sequence[Hit]) -> list[Floats | None]:
        return browsing.vectors_of(self.scopes, hits)

    def focused(self, results: Results, hit: Hit) -> Hit:
        """The hit with its focus on the sentence closest in meaning, if no word of the query marks one."""
        if hit.marks or not results.geometry:
            return hit
        return browsing.with_closest_sentence(self._needed_encoder(), results.geometry.search, hit)

    def similar(self, hit: Hit, k: int = 10) -> list[Hit]:
        """Other documents that are like this hit's passage."""
        return browsing.similar(self.scopes, self._needed_encoder(), hit, k)

    def _needed_encoder(self) -> Model:
        if encoder := self.encoder():
            return encoder
        raise ModelMissingError("This needs an encoder, and none is installed. Run `localhyde models fetch`.")
