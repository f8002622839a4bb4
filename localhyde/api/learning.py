"""Judging hits, comparing the modes on those judgements, and fitting the ranking to them."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from localhyde.api.searcher import Searcher
from localhyde.errors import InputError
from localhyde.evaluation import exchange
from localhyde.evaluation.collection import Judged, questions_of
from localhyde.indexing.update import finish_erasing
from localhyde.inference.loading import remembering
from localhyde.options import FEWEST_QUESTIONS, TUNING_SAMPLE
from localhyde.progress import Progress, Reporter, silent
from localhyde.search.results import Hit
from localhyde.search.scope import Scope
from localhyde.search.tuning import Familiar, Tuning, stored_tuning
from localhyde.store import contents, judgements, tunings
from localhyde.store.judgements import Judgement

if TYPE_CHECKING:
    from localhyde.evaluation.comparison import Comparison
    from localhyde.evaluation.fitting import Tuned

FOLDER_VARIANTS = "keyword", "dense", "hybrid", "hyde", "no-writer", "auto"
_BATCH = 64


class Learner(Searcher):
    """The searcher of one index, which keeps the user's judgements."""

    def __init__(self, scope: Scope) -> None:
        super().__init__([scope])
        self._scope, self._store = scope, scope.store

    def judge(self, query: str, hit: Hit, relevant: bool | None) -> None:
        """Mark a hit's document as relevant to a question, or not. None takes the mark away."""
        if hit.passage.root != self._scope.root:
            raise InputError(f"{hit.path} was found by another index. Judge it there.")
        which = exchange.question_of(query), hit.passage.relative, hit.passage.member
        with self._store.writing() as sql:
            if relevant is None:
                judgements.withdraw(sql, *which)
            elif contents.file_states(sql, [hit.passage.relative]):
                judgements.put(sql, [Judgement(*which, int(relevant))])
            else:
                raise InputError(f"{hit.path} has left the index. Search again.")

    def judgements(self, query: str | None = None) -> list[Judgement]:
        """All of them, or those for one question."""
        with self._store.reading() as sql:
            return judgements.listed(sql, query and exchange.question_of(query))

    def read_judgements(self, source: str | os.PathLike[str], split: str = "test") -> list[Judgement]:
        """From a CSV, TSV or JSONL file, or one split of a folder in BEIR layout. Nothing is stored."""
        rows, root = exchange.read(Path(source).expanduser(), split), self._scope.root
        with self._store.reading() as sql:
            return exchange.resolved(rows, contents.documents(sql), root / self._scope.within, root)

    def add_judgements(self, judged: Sequence[Judgement]) -> None:
        with self._store.writing() as sql:
            judgements.put(sql, judged)

    def clear_judgements(self) -> None:
        """Erase all of them, and all that was learnt from them."""
        with self._store.sole_updater():
            with self._store.writing() as sql:
                judgements.clear(sql)
                tunings.clear(sql)
            finish_erasing(self._store)

    def export_judgements(self, target: str | os.PathLike[str]) -> None:
        """In BEIR layout, which includes the text of every document, unencrypted."""
        target = Path(target).expanduser().resolve()
        if target.is_relative_to(self._scope.root):
            raise InputError(
                f"{target} is inside the folder, which localhyde only reads. Name another place."
            )
        if not (judged := self._own_judgements()):
            raise _no_judgements()
        with self._store.reading() as sql:
            exchange.export(target, judged, contents.texts(sql, self._scope.within))

    def evaluate(
        self,
        modes: Sequence[str] = FOLDER_VARIANTS,
        report: Reporter = silent,
        *,
        questions: Sequence[Judged] | None = None,
        sample: int | None = None,
        **options: Any,
    ) -> "Comparison":
        """Compare modes on the stored judgements. No question benefits from its own."""
        from localhyde.evaluation.comparison import Comparison
        from localhyde.evaluation.runs import check_variants, run

        check_variants(modes)
        if not (questions := questions or questions_of(self._own_judgements())):
            raise _no_judgements()
        if set(modes) != {"keyword"}:
            self._check_embedded()
        tuning = Tuning() if set(modes) == {"keyword"} else self._held_out()
        searchers = {mode: Searcher(self.scopes, Tuning() if mode == "untuned" else tuning) for mode in modes}
        return Comparison(
            {
                mode: run(searcher.search, questions[:sample], mode, report, **options)
                for mode, searcher in searchers.items()
            }
        )

    def tune(self, report: Reporter = silent, *, sample: int = TUNING_SAMPLE) -> "Tuned":
        """Fit the ranking to all the judgements, and keep it if it wins on `sample` of their questions."""
        from localhyde.evaluation import fitting

        judged = self.judgements()
        questions = questions_of(judged)[: max(sample, FEWEST_QUESTIONS)]
        if len(questions) < FEWEST_QUESTIONS:
            return fitting.too_few(len(questions))
        encoder, reranker = self._needed_encoder(), self.models().reranker
        self._check_embedded()
        whole, texts = [replace(self._scope, within="")], sorted({each.question for each in judged})
        with remembering(encoder, reranker) as model:
            for done in range(0, len(texts), _BATCH):
                report(Progress("Embedding the questions", done, len(texts)))
                model.questions(texts[done : done + _BATCH])
            familiar = Familiar(texts, model.questions(texts))
            tuned = fitting.fit(
                Searcher(whole, self._held_out()).search,
                lambda changes: Searcher(whole, Tuning(changes, familiar, held_out=True)).search,
                asdict(Tuning().weights(encoder)),
                questions,
                report,
            )
        if tuned.kept:
            with self._store.writing() as sql:
                tunings.keep(sql, encoder.identity, tuned.changes, texts, familiar.vectors)
        return tuned

    def untune(self) -> bool:
        """Undo the last `tune` that was kept. False if there was none. The judgements stay."""
        with self._store.writing() as sql:
            return tunings.undo(sql)

    @property
    def tuned(self) -> bool:
        return bool(self._held_out().changes)

    def _held_out(self) -> Tuning:
        return replace(stored_tuning(self.scopes, self.encoder()), held_out=True)

    def _own_judgements(self) -> list[Judgement]:
        return [each for each in self.judgements() if each.path.startswith(self._scope.within)]

    def _check_embedded(self) -> None:
        coverage = self.coverage()
        if not coverage.complete or (coverage.waiting and self.encoder()):
            raise InputError(
                "The index is not finished, which would skew the figures. Run `localhyde index`."
            )


def _no_judgements() -> InputError:
    return InputError(
        "No document here is judged relevant. Mark hits in the UI, or run `localhyde judgements add FILE`."
    )
