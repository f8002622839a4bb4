"""Searching one index or several."""

from collections import deque
from collections.abc import Generator, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from localhyde.errors import EncoderMismatchError, ModelMissingError
from localhyde.indexing.encoders import encoder_for
from localhyde.inference.installed import Model, chosen
from localhyde.options import Options
from localhyde.search import browsing
from localhyde.search.inquiry import Models
from localhyde.search.query import Query, parse
from localhyde.search.results import Coverage, Hit, Results
from localhyde.search.scope import Scope
from localhyde.search.stages import stages
from localhyde.search.tuning import Tuning, stored_tuning
from localhyde.store.vectors import Floats

if TYPE_CHECKING:
    from localhyde.answering.answers import Answer


class Searcher:
    """Every method may be called from any thread, also while an update runs."""

    def __init__(self, scopes: Sequence[Scope], tuning: Tuning | None = None) -> None:
        """`tuning` stands in for the stored one."""
        self.scopes, self._tuning = scopes, tuning

    def search(self, query: str, mode: str = "auto", k: int | None = 10, **options: Any) -> Results:
        """`options` are the other fields of `Options`."""
        return deque(self.stages(query, mode, k, **options), maxlen=1)[0]

    def stages(
        self, query: str, mode: str = "auto", k: int | None = 10, **options: Any
    ) -> Generator[Results, None, None]:
        """First results, the hypotheses as they grow, then final results. Closing it stops the writer."""
        steering = Options(mode, k, **options)
        return stages(self.scopes, self.models(mode), query, parse(query), steering, self.coverage())

    def ask(self, question: str) -> "Answer":
        """A short answer from real passages, each claim with its source, or word that there is none."""
        return deque(self.answering(question), maxlen=1)[0]

    def answering(self, question: str) -> Generator["Answer", None, None]:
        """The answer as it grows. Closing it stops the writer."""
        from localhyde.answering import stages as answering

        def search(query: Query, k: int) -> Generator[Results, None, None]:
            return stages(self.scopes, models, question, query, Options(k=k), self.coverage())

        return answering.stages(question, search, models := self.models())

    def expect_one_search(self) -> None:
        """Large indexes are then scanned exactly, which is quicker than loading their graphs."""
        for scope in self.scopes:
            scope.store.neighbours.once = True

    def models(self, mode: str = "auto") -> Models:
        """The installed models that a mode uses. None is loaded."""
        encoder = self.encoder() if mode != "keyword" else None
        return Models(
            encoder,
            chosen("writer") if mode in ("auto", "hyde") else None,
            chosen("reranker") if mode == "auto" else None,
            self._tuning or stored_tuning(self.scopes, encoder),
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
