"""The search screen: it turns keys into requests, and shows the answers to the latest."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Input

from localhyde.tui.messages import PAGE, Answered, Described, Focused, Progressed, Refused, Request, Warmed
from localhyde.tui.widgets.bars import KeyBar, StatusBar, TopBar
from localhyde.tui.widgets.guidance import Notices, advice_for
from localhyde.tui.widgets.query_box import QueryBox
from localhyde.tui.widgets.results import ResultPanes

if TYPE_CHECKING:
    from localhyde.tui.background import Background

_SETTLING_SECONDS = 0.35
_NEAR_THE_END = 3


class SearchScreen(Screen[None]):
    AUTO_FOCUS = "QueryBox"

    def __init__(self, mode: str) -> None:
        super().__init__()
        self.top, self.box, self.notices = TopBar(), QueryBox(), Notices()
        self.panes, self.status = ResultPanes(), StatusBar()
        self.top.mode = mode
        self.background: Background | None = None
        self.request: Request | None = None
        self.pending = False
        """The request awaits its final answer."""
        self._outdated = False
        self._settling: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (self.top, self.box, self.notices, self.panes, self.status, KeyBar())

    def attach(self, background: Background | None) -> None:
        self.ask(None)
        self.background, self.status.state, self.top.encoder = background, None, ""
        for source in self.notices.by_source:
            self.notices.post(source)
        if background:
            self.panes.read_from(background)
            self.search()

    def search(self, refine: bool = False, insist: bool = False) -> None:
        query = self.box.value
        self.ask(Request(query, self.top.mode, refine, insist=insist) if query.strip() else None)

    def ask(self, request: Request | None) -> None:
        if not self.background:
            return
        self.request, self.pending = request, request is not None
        self.background.searching.ask(request)
        if not request:
            self._show_nothing()
            self.notices.post("search")
        elif request.purpose == "new":
            self.background.upkeep.give_way()
            self.panes.answer.show(None)
            if request.refine and request.mode in ("auto", "hyde"):
                self.panes.hypotheses.begin(request.given)
            else:
                self.panes.hypotheses.clear()

    def stop_writer(self) -> None:
        assert self.background and self.request
        self.background.searching.ask(None)
        self.request, self.pending = replace(self.request, refine=False, given=()), False
        self.panes.hypotheses.stop()

    def on_input_changed(self, _: Input.Changed) -> None:
        if not self.request or self.request.query != self.box.value:
            self.search()

    def on_answered(self, answer: Answered) -> None:
        request, results = answer.request, answer.results
        if request is not self.request or not self.background:
            return
        self.panes.hit_list.marks = answer.marks
        if answer.answer:
            self.panes.show_answer(request, results, answer.answer)
        else:
            self.panes.show(request, results)
        if results.stage != "final":
            return
        self.pending = False
        self.notices.post("search", *(results.notices if not self.notices.by_source.get("models") else ()))
        if not self.panes.hit_list.hits:
            self._advise()
        if self._outdated:
            self.renew()

    def on_refused(self, refusal: Refused) -> None:
        if refusal.request is self.request:
            self.pending = self.panes.more = False
            self.panes.hypotheses.clear()
            self.panes.answer.show(None)
            self.notices.post("search", refusal.reason)

    def on_described(self, described: Described) -> None:
        self.top.encoder, self.top.style = described.encoder or "no encoder", described.style
        self.notices.post("models", *described.notices)

    def on_warmed(self, _: Warmed) -> None:
        if self.request and not self.request.slow:
            self.renew()

    def on_progressed(self, state: Progressed) -> None:
        if not self.background:
            return
        self.status.state = state
        self.notices.post("index", state.problem)
        if state.changed:
            self.renew()
        if not self.panes.hit_list.hits and not self.pending:
            self._advise()

    def on_hit_list_moved(self) -> None:
        hits = self.panes.hit_list
        at_end = max(hits.place + _NEAR_THE_END, hits.in_view.stop) >= len(hits.hits)
        if self.request and at_end and self.panes.more and not self.pending:
            k = self.request.k + max(PAGE, self.request.k // 2)
            self.ask(replace(self.request, k=k, purpose="more"))
        # A closest sentence costs many encodings, so it waits until the keys have come to rest.
        if self._settling:
            self._settling.stop()
        self._settling = self.set_timer(_SETTLING_SECONDS, self._find_closest_sentences)

    def on_focused(self, focused: Focused) -> None:
        if focused.request is self.request:
            self.panes.hit_list.improve(focused.hit)
            self.panes.preview.show(self.panes.hit_list.selected)

    def _find_closest_sentences(self) -> None:
        self._settling = None
        listed, results = self.panes.hit_list, self.panes.results
        if self.background and self.request and results and results.geometry and not self.pending:
            hits = [listed.hits[n] for n in sorted(listed.in_view, key=lambda n: n != listed.place)]
            bare = [hit for hit in hits if not hit.marks and not hit.closest]
            self.background.searching.focus(self.request, results, bare)

    @property
    def settled(self) -> bool:
        """Nothing on screen is about to change, unless the folder does."""
        return not self.pending and not self._settling and (not self.background or self.background.idle)

    def renew(self) -> None:
        """The hits may have changed. A search under way is left to finish first."""
        self._outdated = self.pending
        if self.request and not self.pending:
            self.ask(replace(self.request, purpose="again"))

    def _show_nothing(self) -> None:
        self.panes.clear()
        self._advise()

    def _advise(self) -> None:
        answering = self.request and self.request.answer  # The answer itself says that there is none.
        self.panes.advise(("", "") if answering else advice_for(self.request, self.status.state))
