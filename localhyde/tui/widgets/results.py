"""The panes that show one search, kept in step with each other."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from localhyde.tui.widgets.answer import AnswerPane
from localhyde.tui.widgets.guidance import Advice, Guidance
from localhyde.tui.widgets.hit_list import HitList
from localhyde.tui.widgets.hypotheses import HypothesisPane
from localhyde.tui.widgets.map import Map
from localhyde.tui.widgets.preview import Preview

if TYPE_CHECKING:
    from localhyde.answering.answers import Answer
    from localhyde.search.results import Hit, Results
    from localhyde.tui.background import Background
    from localhyde.tui.messages import Request

_TALL = 34


class ResultPanes(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.hit_list, self.preview, self.map = HitList(), Preview(), Map()
        self.hypotheses, self.guidance = HypothesisPane(), Guidance()
        self.answer = AnswerPane()
        self._panes = Horizontal(self.hit_list, Vertical(self.preview, self.map, id="side"), id="panes")
        self._advice = Vertical(self.guidance, id="advice")
        self._panes.display = False
        self.results: Results | None = None
        self.request: Request | None = None
        """The one that the hits on screen answer."""
        self.more = False
        self._plain: tuple[Request | None, list[Hit]] = None, []
        """Where the question alone put the hits, to show how they moved."""
        self._map_wanted: bool | None = None

    def compose(self) -> ComposeResult:
        yield from (self.answer, self._panes, self._advice, self.hypotheses)

    def read_from(self, background: Background) -> None:
        index = background.index
        self.preview.read_from(index, background.lane("preview"))
        self.map.read_from(index, background.lane("map"))
        self.hit_list.within = index.scopes[0].within

    def advise(self, advice: Advice) -> None:
        self.guidance.advice = advice
        self._panes.display, self._advice.display = False, True

    def clear(self) -> None:
        self.results = self.request = None
        self.hit_list.start([])
        self.hypotheses.clear()
        self.answer.show(None)

    def show(self, request: Request, results: Results) -> None:
        final = results.stage == "final"
        if request.refine and request.purpose == "new":
            self.hypotheses.show(results)
        if results.stage == "first":
            self._plain = request, results.hits
        if not final and (results.stage == "writing" or request.purpose != "new"):
            return
        if request.purpose == "more":
            self.hit_list.lengthen(results.hits)
        elif request.refine or request.purpose == "again":
            shown = self.request and (self.request.query, self.request.like)
            before = self._plain[1] if final and self._plain[0] is request else None
            if shown != (request.query, request.like):
                self.hit_list.start([])
            self.hit_list.renew(results.hits, before, keep=request.purpose == "new")
        else:
            self.hit_list.start(results.hits)
        self.request, self.results = request, results
        self.more = final and len(results.hits) >= request.k
        if results.hits:
            self._panes.display, self._advice.display = True, False
        self.hit_list.set_class(results.weak, "weak")
        self.hit_list.border_title = (
            "Weak: nothing looks relevant"
            if results.weak
            else "More like it · Esc goes back"
            if request.like
            else "Refined hits"
            if final and request.refine
            else "Hits"
        )
        self._arrange()

    def show_answer(self, request: Request, results: Results, answer: Answer) -> None:
        """The hits become its sources, in the order of their numbers, as soon as there is one."""
        final = answer.stage == "final"
        if final or request.purpose == "new":
            self.answer.show(answer)
            if (final or results.hits) and (
                request is not self.request or results.hits != self.hit_list.hits
            ):
                self.show(replace(request, purpose="new"), replace(results, stage="final"))
                self.request = request
                self.hit_list.border_title = "Sources" if answer.claims else "Nearest, which may not answer"

    def on_answer_pane_cited(self, cited: AnswerPane.Cited) -> None:
        self.hit_list.select(cited.place)

    def toggle_map(self) -> None:
        self._map_wanted = not self.map.display
        self._arrange()

    def on_resize(self) -> None:
        self._arrange()

    def on_hit_list_moved(self) -> None:
        hits = self.hit_list
        self.preview.show(hits.selected)
        self.map.select(hits.place)
        hits.border_subtitle = f"{hits.place + 1} of {len(hits.hits)}{'+' * self.more}"

    def on_map_picked(self, picked: Map.Picked) -> None:
        self.hit_list.select(picked.place)

    def _arrange(self) -> None:
        """Until the user says otherwise, the map comes with the hypotheses, where there is room for it."""
        geometry = self.results.geometry if self.results else None
        tall = self.screen.size.height >= _TALL
        wanted = tall and bool(geometry and geometry.hypotheses)
        self.map.display = wanted if self._map_wanted is None else self._map_wanted
        self.preview.display = tall or not self.map.display
        if self.map.display:
            self.map.show(geometry, self.hit_list.hits)
