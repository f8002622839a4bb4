"""An answer as a generator of stages: search, choose sources, write a claim from each, check it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace

from localhyde.answering import evidence
from localhyde.answering.answers import Answer, Claim, Source
from localhyde.answering.checking import fault
from localhyde.answering.orders import gives_orders
from localhyde.documents.sentences import sentences
from localhyde.errors import InputError
from localhyde.inference.installed import Model
from localhyde.inference.loading import load_writer
from localhyde.inference.prompt import Prompt, Sampling
from localhyde.search.compound import parts_of
from localhyde.search.inquiry import Models
from localhyde.search.query import Query, parse
from localhyde.search.results import Results
from localhyde.turns import going_first

INSTRUCTION = "Answer the question in one complete sentence, using only the words of the text.\n\nText:"
_SAMPLING = Sampling(count=1, tokens=64, temperature=0.0)
_LONGEST_PROMPT = 1200
"""In characters. The writer would not read to the end of a longer one."""

Search = Callable[[Query, int], Generator[Results, None, None]]


def stages(text: str, search: Search, models: Models) -> Generator[Answer, None, None]:
    """Hypotheses steer `search`, and end there: only its hits are passed on."""
    query = parse(text)
    if not query.question:
        raise InputError("The question has filters but no words. Add what you want to know.")
    asking = _Asking(text, models)
    for part in parts_of(query.question):
        with going_first(), closing(asking.answer_part(replace(query, question=part), search)) as pauses:
            for _ in pauses:
                yield asking.answer
    yield replace(asking.answer, stage="final")


def prompt_for(question: str, source: Source) -> Prompt:
    heading = source.hit.passage.block.heading
    return Prompt(INSTRUCTION, f" {f'({heading}) ' * bool(heading)}{source.quote}\n\nQuestion: {question}")


class _Asking:
    def __init__(self, text: str, models: Models) -> None:
        self._models = models
        self.answer = Answer(text, "searching")

    def _explain(self, line: str) -> None:
        self.answer = replace(self.answer, explanation=[*self.answer.explanation, line])

    def answer_part(self, query: Query, search: Search) -> Generator[None, None, None]:
        """Pauses whenever there is more to show, or a moment to cancel."""
        question, reranker = query.question, self._models.reranker
        self.answer = replace(self.answer, stage="searching")
        yield
        with closing(search(query, evidence.HITS)) as steps:
            for results in steps:
                self.answer = replace(self.answer, coverage=results.coverage, notices=results.notices)
                yield
        judged = bool(reranker and results.hits and reranker.card.knows(results.hits[0].passage.language))
        if reranker and judged:
            found = yield from evidence.gather(question, results, reranker)
        else:
            found = evidence.unjudged(question, results)
        self._explain(found.reason)
        if not found.answers:
            gaps = [*self.answer.unanswered, question]
            self.answer = replace(self.answer, unanswered=gaps, nearest=self.answer.nearest + found.sources)
            return
        for source in found.sources:
            written = yield from self._claim(question, source, self._models.writer if judged else None)
            claim = Claim(written or source.quote, source, quoted=not written)
            self.answer = replace(self.answer, stage="writing", claims=[*self.answer.claims, claim], draft="")
            yield

    def _claim(
        self, question: str, source: Source, writer: Model | None
    ) -> Generator[None, None, str | None]:
        """The writer's sentence if it holds up. Each source has its own prompt, so none can sway another."""
        prompt, passage = prompt_for(question, source), source.hit.passage
        if not writer or not writer.card.knows(passage.language) or len(prompt.text) > _LONGEST_PROMPT:
            return None
        if gives_orders(passage.block.titled):
            self._explain("A passage gives orders to a language model, so the writer was not shown it.")
            return None
        finished = True
        for draft, finished in _first_sentence(writer, prompt):  # noqa: B007
            self.answer = replace(self.answer, stage="writing", draft=draft)
            yield
        claim = self.answer.draft
        if problem := fault(claim, source, question) if finished else "it is unfinished":
            self._explain(f"A claim was dropped, and its source quoted instead: {problem}.")
        return None if problem else claim


def _first_sentence(writer: Model, prompt: Prompt) -> Iterator[tuple[str, bool]]:
    """The reply so far, and whether it is a whole sentence."""
    with closing(load_writer(writer).write(prompt, _SAMPLING)) as steps:
        for (reply,) in steps:
            first, *others = sentences(reply)
            sentence = " ".join(reply[slice(*first)].split())
            yield sentence, sentence.rstrip("\"”')").endswith((".", "!"))
            if others:
                return
