"""What each key of the search screen does. keys.py names the keys."""

from __future__ import annotations

from asyncio import to_thread
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import BindingType

from localhyde.errors import LocalhydeError
from localhyde.inference.devices import placements
from localhyde.tui import keys
from localhyde.tui.messages import Request
from localhyde.tui.screens.search import SearchScreen

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.settings import Settings
    from localhyde.tui.outside import Outside

_NEED_AN_INDEX = {"filter", "history", "style", "edit", "unsearched", "map", "answer", "learn"}
_NEED_A_HIT = {"open", "copy", "similar", "judge"}


class CommandedScreen(SearchScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.bindings()]

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.search.get("mode", "auto"))
        self._settings = settings
        self._outside: Outside | None = None
        self._way_back: Request | None = None

    @property
    def index(self) -> Index:
        assert self.background
        return self.background.index

    @property
    def outside(self) -> Outside:
        from localhyde.tui.outside import Outside

        self._outside = self._outside or Outside(self.app, self._settings)
        return self._outside

    def on_unmount(self) -> None:
        if self._outside:
            self._outside.clear()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _NEED_A_HIT:
            return self.panes.preview.match is not None
        return action not in _NEED_AN_INDEX or self.background is not None

    def action_refine(self) -> None:
        again = self.request is not None and self.request.refine and self.request.query == self.box.value
        if not again or not (self.pending or self.panes.hypotheses.texts):
            self.search(refine=True, insist=again)
        self._remember()

    def action_answer(self) -> None:
        if self.box.value.strip():
            self.ask(Request(self.box.value, answer=True))
            self._remember()
        else:
            self.notify("Type a question first.")

    async def action_judge(self, relevant: bool) -> None:
        listed, request = self.panes.hit_list, self.panes.request
        if not request or not (hit := listed.selected):
            return
        if request.like:
            self.notify("These are not hits for the query. Esc goes back to those.")
            return
        mark = None if listed.mark_of(hit) == relevant else relevant
        try:
            await to_thread(self.index.judge, request.query, hit, mark)
        except LocalhydeError as error:
            self.notices.post("search", f"The mark was not saved. {error}")
        else:
            listed.mark(hit, mark)

    @work
    async def action_learn(self) -> None:
        from localhyde.tui.screens.learning import learn

        assert self.background
        await learn(self.app, self.background, len(await to_thread(self.index.judgements)))
        self.renew()

    def action_back(self) -> None:
        if self.panes.hypotheses.writing:
            self.stop_writer()
        elif self.request and self.request.answer:
            self.search()
        elif self.request and self.request.like:
            self.ask(self._way_back and replace(self._way_back, purpose="new"))
        else:
            self.box.clear()

    def action_move(self, by: int) -> None:
        self.panes.hit_list.select(self.panes.hit_list.place + by)

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.panes.hit_list.size.height // self.panes.hit_list.row_height))

    def action_read(self, by: int) -> None:
        preview = self.panes.preview
        preview.scroll_relative(y=by * max(1, preview.size.height // 3), animate=False, immediate=True)

    def action_match(self, by: int) -> None:
        self.panes.preview.step(by)

    def action_map(self) -> None:
        self.panes.toggle_map()

    def action_similar(self) -> None:
        if self.request and not self.request.like:
            self._way_back = self.request
        self.ask(Request(self.box.value, like=self.panes.preview.match))

    def on_hit_list_activated(self) -> None:
        self.action_open()

    @work
    async def action_open(self) -> None:
        if hit := self.panes.preview.match:
            self._remember()
            await self.outside.open(hit)

    @work
    async def action_copy(self) -> None:
        if hit := self.panes.preview.match:
            self._remember()
            await self.outside.copy(hit)

    @work
    async def action_mode(self) -> None:
        from localhyde.tui.steering import choose_mode

        if mode := await choose_mode(self.app, self.top.mode):
            self.top.mode = mode
            self.search(refine=mode == "hyde" or bool(self.request and self.request.refine))

    @work
    async def action_style(self) -> None:
        from localhyde.tui.steering import choose_style

        if style := await choose_style(self.app, self.top.style):
            try:
                await to_thread(setattr, self.index, "style", style)
            except LocalhydeError as error:
                self.notices.post("search", str(error))
                return
            self.top.style = style
            self.search(refine=True, insist=True)

    @work
    async def action_edit(self) -> None:
        from localhyde.tui.steering import edit_hypotheses

        if not self.box.value.strip():
            self.notify("Type a question first. Hypotheses are answers to it.")
            return
        if self.panes.hypotheses.writing:
            self.stop_writer()
        if given := await edit_hypotheses(self.app, self.panes.hypotheses.texts):
            mode = "hyde" if self.top.mode in ("dense", "hyde") else "auto"
            self.ask(Request(self.box.value, mode, refine=True, given=given))

    @work
    async def action_filter(self) -> None:
        from localhyde.tui.steering import edit_filters

        if (query := await edit_filters(self.app, self.box.value)) is not None:
            self.box.put(query)

    @work
    async def action_history(self) -> None:
        from localhyde.tui.steering import recall

        if query := await recall(self.app, await to_thread(self.index.history)):
            self.box.put(query)

    def action_unsearched(self) -> None:
        from localhyde.tui.screens.unsearched import UnsearchedList

        if self.status.state:
            self.app.push_screen(UnsearchedList(self.status.state.coverage, self.index.root))

    def action_help(self) -> None:
        from localhyde.confinement.network import ban_status
        from localhyde.tui.screens.help import Help

        facts = {"Encoder": self.top.encoder or "none yet", "Network": ban_status().description}
        if placed := placements():
            facts["Devices"] = " ".join(map(str, placed))
        if self.background:
            facts["Index"] = (
                "Encrypted" if self.top.encrypted else "Not encrypted: see localhyde index --encrypt"
            )
        self.app.push_screen(Help(facts))

    @work
    async def _remember(self) -> None:
        if self.background and (query := self.box.value.strip()):
            with suppress(LocalhydeError):
                await to_thread(self.index.remember, query)
