"""Running the screen's searches in the background."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, Literal

from textual.message import Message

from localhyde.answering.answers import Answer
from localhyde.api.index import Index
from localhyde.errors import LocalhydeError
from localhyde.inference import devices
from localhyde.search.query import parse
from localhyde.search.results import Hit, Results
from localhyde.search.styles import DEFAULT
from localhyde.tui.lane import Lane
from localhyde.tui.messages import Answered, Described, Focused, Refused, Request, Warmed

_WHILE_TYPING = {"auto": "hybrid", "hyde": "dense"}
_FETCH = "Quit and run `localhyde models fetch`."


class Searching:
    """Typed searches have a lane to themselves, so they never wait for a model to load or to stop."""

    def __init__(
        self,
        index: Index,
        options: dict[str, Any],
        post: Callable[[Message], object],
        lane: Callable[[str], Lane],
    ) -> None:
        self._index, self._post = index, post
        self._options = {name: value for name, value in options.items() if name not in ("mode", "k")}
        self._quick, self._slow, self._spare = lane("typing"), lane("refining"), lane("details")
        self._latest: Request | None = None
        self._warm = False

    def start(self) -> None:
        self._spare.submit(self._warm_up)

    def ask(self, request: Request | None) -> None:
        """Supersedes every earlier request, and so stops the writer."""
        self._latest = request
        if request:
            (self._slow if request.slow else self._quick).submit(lambda: self._answer(request))

    def focus(self, request: Request, results: Results, hits: list[Hit]) -> None:
        def job() -> None:
            with suppress(LocalhydeError):
                for hit in hits:
                    if request is self._latest:
                        self._post(Focused(request, self._index.focused(results, hit)))

        if self._warm:
            self._spare.submit(job)

    def _warm_up(self) -> None:
        encoder, style = None, self._index.style or DEFAULT
        try:
            models = self._index.models()
            encoder = models.encoder.name if models.encoder else None
            notices = []
            if not encoder:
                notices = [f"No models, so only keywords count. {_FETCH}"]
            elif not models.writer:
                notices = [f"No writer, so no hypotheses. {_FETCH}"]
            self._post(Described(encoder, style, notices))
            if encoder:
                self._index.search("warm", "hybrid", 1)
                self._warm = True
                self._post(Warmed())
                self._describe_device(encoder, style, notices)
        except LocalhydeError as error:
            self._post(Described(encoder, style, [f"Only keywords are searched. {error}"]))

    def _describe_device(self, encoder: str, style: str, notices: list[str]) -> None:
        for placed in devices.placements():
            if placed.model == encoder and (placed.device != devices.CPU or placed.obstacle):
                name = encoder if placed.obstacle else f"{encoder} on the GPU"
                self._post(Described(name, style, notices + [str(placed)] * bool(placed.obstacle)))

    def _answer(self, request: Request) -> None:
        try:
            if request.like:
                hits = self._index.similar(request.like, request.k)
                self._post(Answered(request, Results(request.query, "dense", "final", hits)))
            elif request.answer:
                self._ask(request)
            elif request.refine:
                self._refine(request)
            else:
                mode = _WHILE_TYPING.get(request.mode, request.mode) if self._warm else "keyword"
                self._show(request, self._index.search(request.query, mode, request.k, prefix=True))
        except LocalhydeError as error:
            self._post(Refused(request, str(error)))

    def _refine(self, request: Request) -> None:
        stages = self._index.stages(
            request.query,
            request.mode,
            request.k,
            given=request.given,
            route=not request.insist,
            **self._options,
        )
        with closing(stages):
            while request is self._latest and (results := next(stages, None)):
                self._show(request, results)

    def _ask(self, request: Request) -> None:
        with closing(self._index.answering(request.query)) as stages:
            while request is self._latest and (answer := next(stages, None)):
                hits = [
                    source.hit for source in (*(claim.source for claim in answer.claims), *answer.nearest)
                ]
                stage: Literal["final", "writing"] = "final" if answer.stage == "final" else "writing"
                self._show(
                    request, Results(request.query, "auto", stage, hits, notices=answer.notices), answer
                )

    def _show(self, request: Request, results: Results, answer: Answer | None = None) -> None:
        judged = self._index.judgements(request.query) if parse(request.query).question else []
        marks = {(each.path, each.member): each.grade > 0 for each in judged}
        self._post(Answered(request, results, marks, answer))
