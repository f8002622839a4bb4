"""One question's way through the stages: first results, hypotheses, refined results, reranking."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from localhyde.inference.installed import Model
from localhyde.inference.loading import load_encoder
from localhyde.inference.prompt import Sampling
from localhyde.options import Options
from localhyde.search import hypotheses, reranking, routing
from localhyde.search.corpus import Corpus, Numbers, opened
from localhyde.search.fusion import DEPTH, Arms, Ranked, hyde_vector, rank, reordered
from localhyde.search.literal import Literal, literal_in
from localhyde.search.query import Query, Restriction
from localhyde.search.results import Geometry
from localhyde.search.scope import Scope
from localhyde.search.styles import DEFAULT, prompt_for
from localhyde.search.tuning import Precedent, Tuning
from localhyde.search.weakness import looks_weak
from localhyde.search.words import Word, words_of
from localhyde.store.languages import language_of

_FIRST_SCREEN = 5
_ENCODING = ThreadPoolExecutor(thread_name_prefix="question")


@dataclass(frozen=True)
class Models:
    encoder: Model | None = None
    writer: Model | None = None
    reranker: Model | None = None
    tuning: Tuning = field(default_factory=Tuning)

    @property
    def names(self) -> dict[str, str | None]:
        """By role. The others are of no use without an encoder."""
        used = {"encoder": self.encoder, "writer": self.writer, "reranker": self.reranker}
        return {role: each.name if each and self.encoder else None for role, each in used.items()}


class Inquiry:
    def __init__(self, scopes: Sequence[Scope], models: Models, query: Query, options: Options) -> None:
        self._scopes, self._models, self._query, self._options = scopes, models, query, options
        self._depth = options.k and max(options.k, DEPTH if options.mode == "auto" else 1)
        self._weights = models.tuning.weights(models.encoder)
        self._precedent: Precedent | None = None
        self._literal: Literal | None = None
        self._folder_languages: list[str] = []
        self.ranking: list[Ranked] = []
        self.words: list[Word] = []
        self.hypotheses: list[str] = []
        self.geometry: Geometry | None = None
        self.explanation: list[str] = []
        self.weak = False

    def begin(self) -> None:
        """Rank by the question alone."""
        question, mode, encoder = self._query.question, self._options.mode, self._models.encoder
        encoding = None
        if encoder and question:
            encoding = _ENCODING.submit(lambda: load_encoder(encoder).questions([question])[0])
        with opened(self._scopes, self._query.restriction, graphs=bool(encoding)) as corpus:
            self._folder_languages = corpus.languages
            self.words = words_of(
                question, corpus.languages, typing=self._options.prefix, open_ended=self._query.open_ended
            )
            for word in self.words:  # Reads its postings into the store's cache, while the encoder runs.
                corpus.rarity(word)
        if encoding:
            self.geometry = Geometry(encoding.result(), [], encoding.result())
        with opened(self._scopes, self._query.restriction) as corpus:
            self._look_up(corpus)
            if self._models.tuning.changes and mode in ("auto", "hybrid"):
                self.explanation.append("The ranking is tuned to your judgements.")
            self.ranking = self._rank(corpus, [])
            spelled_out = self._literal or self._query.restriction.phrases or not question
            self.weak = not self.ranking or (
                not spelled_out and looks_weak(self.ranking, self.words, corpus, encoder)
            )

    def refine(self) -> Generator[None, None, None]:
        """Pauses whenever there is more to show, or a moment to cancel."""
        if not self._query.question or self._options.mode not in ("auto", "hyde"):
            return
        first = self.ranking
        if self._should_write():
            yield from self._write()
        else:
            self.hypotheses = list(self._options.given)
        if self.hypotheses:
            self._search_with_hypotheses()
        if self._options.mode == "auto":
            yield from self._rerank()
            self._keep_in_sight(first[:1])

    def _look_up(self, corpus: Corpus) -> None:
        question, tuning = self._query.question, self._models.tuning
        if self._options.mode not in ("dense", "hyde"):
            self._literal = literal_in(question, corpus)
            if self.geometry:
                self._precedent = tuning.precedent(question, self.geometry.question, self._scopes[0], corpus)

    def _rank(self, corpus: Corpus, texts: list[str]) -> list[Ranked]:
        if not self._query.question:
            return rank(corpus, Arms(corpus.everything()), self._depth)
        arms = Arms(bonuses=[self._literal.bonus] if self._literal else [])
        if self._options.mode not in ("dense", "hyde") or self._options.k is None:
            weights: dict[Word, float] = dict(Counter(self.words))
            for text in texts:
                for word in words_of(text, corpus.languages):
                    weights[word] = weights.get(word, 0) + self._weights.words / len(texts)
            arms = replace(arms, keyword=corpus.keyword(weights))
        if self.geometry:
            share = 1.0 if self._options.mode in ("dense", "hyde") else self._weights.dense
            arms = replace(arms, vector=self.geometry.search, dense_share=share)
            if precedent := self._precedent:
                vector = self.geometry.search + precedent.shift
                arms = replace(arms, vector=vector, bonuses=[*arms.bonuses, precedent.votes])
        return rank(corpus, arms, self._depth)

    def _language(self) -> str:
        """A few words often fool a detector, so it counts only if it names a language that the folder has."""
        asked = language_of(self._query.question)
        found = [entry.best.language for entry in self.ranking[:5] if entry.best.language]
        if asked in self._folder_languages and asked:
            return asked if asked != "en" or not found else Counter(found).most_common(1)[0][0]
        return Counter(found).most_common(1)[0][0] if found else asked

    def _should_write(self) -> bool:
        options, writer = self._options, self._models.writer
        if options.given:
            reason: str | None = "the hypotheses were given"
        elif options.mode == "hyde":
            reason = None
        elif options.strategy == "none" or writer is None:
            reason = "it is switched off" if options.strategy == "none" else "none is installed"
        elif options.route:
            reason = routing.reason_in_query(
                self._literal, self._query.restriction, writer.card, self._language()
            ) or routing.reason_in_results(self.ranking, self._precedent, self._weights)
        else:
            reason = None
        unsettled = (
            "the first results left the question open"
            if options.mode == "auto" and options.route
            else "it was asked for"
        )
        self.explanation.append(
            f"The writer did not run: {reason}." if reason else f"The writer ran: {unsettled}."
        )
        return reason is None

    def _write(self) -> Iterator[None]:
        options, writer = self._options, self._models.writer
        assert writer
        # A question that was put to an encrypted index is not left in a plain one.
        store = max((scope.store for scope in self._scopes), key=lambda store: store.encrypted)
        strategy = options.strategy if options.mode == "auto" else "hyde"
        prompt = prompt_for(self._query.question, options.style or store.get("style") or DEFAULT, strategy)
        sampling = Sampling(options.hypotheses, options.length, float(options.temperature))
        if strategy == "rewrite":
            sampling = replace(sampling, count=1, temperature=0.0)
        yield
        with closing(hypotheses.written(store, writer, prompt, sampling)) as steps:
            for texts in steps:
                if strategy != "hyde":
                    texts = [text.partition('"')[0] for text in texts]
                self.hypotheses = list(map(hypotheses.tidied, texts))
                yield

    def _search_with_hypotheses(self) -> None:
        options, encoder, texts = self._options, self._models.encoder, self.hypotheses
        assert encoder and self.geometry
        model, weight, question = load_encoder(encoder), options.question_weight, self.geometry.question
        if options.mode == "auto" and weight is None:
            weight = self._weights.question
        # The paper embeds them as documents. An encoder with prefixes does better taking them as questions.
        vectors = model.passages(texts) if options.mode == "hyde" else model.questions(texts)
        self.geometry = Geometry(question, list(vectors), question)
        with opened(self._scopes, self._query.restriction) as corpus:
            if options.mode == "auto" and not options.given:
                faults = hypotheses.faults(texts, set(filter(None, corpus.languages)))
                faults = [
                    f or hypotheses.drift(v, self.ranking, corpus)
                    for f, v in zip(faults, vectors, strict=True)
                ]
                self.explanation += [
                    f"Hypothesis {n} was dropped: {f}." for n, f in enumerate(faults, 1) if f
                ]
                kept = [row for row, fault in enumerate(faults) if not fault]
                texts, vectors = [texts[row] for row in kept], vectors[kept]
            if not texts:
                return
            self.geometry = replace(self.geometry, search=hyde_vector(question, vectors, weight))
            self._look_up(corpus)  # The index may have changed while the writer ran.
            # With no limit on hits, the question's own words say which documents belong.
            self.ranking = self._rank(corpus, texts if options.k else [])

    def _rerank(self) -> Iterator[None]:
        if self._literal:
            self.explanation.append("The reranker did not run: exact matches come first.")
        elif self.ranking:
            opinion = yield from self._opinion()
            with opened(self._scopes, Restriction()) as corpus:
                self.ranking = reranking.reranked(self.ranking, opinion, corpus, self._weights)

    def _opinion(self) -> Generator[None, None, Numbers]:
        reranker = self._models.reranker
        if not reranker or not self._options.rerank or not self._weights.reranker:
            return np.zeros(0)
        if not reranker.card.knows(language := self._language()):
            self.explanation.append(f"The reranker did not run: it does not know this language ({language}).")
            return np.zeros(0)
        texts = [entry.best.block.titled for entry in self.ranking[: reranking.READ]]
        opinion = yield from reranking.opinions(reranker, self._query.question, texts)
        self.explanation.append(f"The reranker read the first {len(opinion)} hits.")
        if reranker.card.relevant is not None:
            self.weak = self.weak and bool(opinion.max() < reranker.card.relevant)
        return opinion

    def _keep_in_sight(self, plain: list[Ranked]) -> None:
        """However far the writer strays, the plain question's best hit stays on the first screen."""
        for entry in plain:
            order = [other for other in self.ranking if other.best.identity != entry.best.identity]
            if order[:_FIRST_SCREEN] == self.ranking[:_FIRST_SCREEN] and len(order) >= _FIRST_SCREEN:
                order.insert(_FIRST_SCREEN - 1, entry)
                self.ranking = reordered(self.ranking, order[: len(self.ranking)])
