"""The settings, whose controls and help come from the engine's own table."""

from dataclasses import replace
from functools import partial

from seqlvq import LIVE, Settings
from seqlvq.data import DATASETS

from ...session.link import whole_epochs
from ...session.state import SPEEDS, State
from ...ui.controls import button, entry, labelled, option_field, select, switch
from ...ui.glossary import explained
from ...ui.html import Field, Node, el
from ..parts.base import View
from .advice import ADVICE

RATES = "cost_rate", "hebbian_rate", "prototype_rate"
BASIC = "rule", *RATES, "alignment", "blend", "seed"
PRESETS = {
    "teaching": ("Teaching", "Start again near chance, and climb slowly enough to watch."),
    "paper": ("Paper", "Start again as in Mokbel, Paassen and Hammer (2014)."),
    "defaults": ("Defaults", "Start again with the settings that learn best."),
}


class Sidebar(View):
    def is_visible(self, state: State) -> bool:
        return state.sidebar

    def render(self, state: State, _: None) -> list[Node]:
        unused = state.settings.unused(state.kernel.drives)
        names = [name for name in Settings.names() if name not in unused]
        basic = [name for name in names if name in BASIC]
        more = [self._setting(state, name) for name in names if name not in basic]
        advanced = (
            el("div", labelled(control), el("p.small.muted", *explained(control.help)))
            for control in [*self._sampling(state), *more]
            if control
        )
        return [
            el(
                "div.sidebar.column.scroll",
                el("h3", "Data"),
                *self._data(state),
                el("h3", "Learning"),
                self._presets(state),
                *(self._basic(state, name) for name in basic),
                self._given_matrix(state),
                el("h3", "Pace"),
                *map(labelled, self._pace(state)),
                el("details", el("summary", "Advanced settings"), el("div.column", *advanced)),
            )
        ]

    def _data(self, state: State) -> list[Node]:
        data = state.data
        if data.own is not None:
            own = button(
                "Your own data…", "Classify, correct or replace files.", self.session.intake.open
            )
            return [el("p.cut", data.title, title=data.title), own]
        info, known = DATASETS[data.name], data.known_classes
        about = el("div.column", el("p", info.description), el("p.small.muted", f"{info.credit}."))
        if not known:
            return [about, None]

        def toggle(label: int) -> None:
            chosen = set(self.store.state.data.classes or known) ^ {label}
            self._change_data("classes", ",".join(map(str, sorted(chosen))))

        def toggle_all() -> None:
            usual = type(data).built_in(data.name).classes or known[:3]
            self.player.start(
                replace(self.store.state.data, classes=None if data.classes else usual)
            )

        chips = [
            button(
                str(label),
                f"Use class {label}, or leave it out.",
                partial(toggle, label),
                look="chip",
                pressed=label in (data.classes or known),
            )
            for label in known
        ]
        every = button("All", "Use every class.", toggle_all, look="chip", pressed=not data.classes)
        return [about, el("div.chips", *chips, every, role="group", aria_label="Classes")]

    def _sampling(self, state: State) -> list[Node]:
        data = state.data
        per_class = entry(
            "Rows per class",
            "Sequences of each class, before the split. Empty is the whole set.",
            data.per_class,
            partial(self._change_data, "per_class"),
            "all",
        )
        test_size = entry(
            "Test size",
            "The share held out for testing; it never steers training.",
            data.test_size,
            partial(self._change_data, "test_size"),
        )
        return [data.own is None and per_class, not isinstance(data.own, tuple) and test_size]

    def _change_data(self, option: str, text: str) -> None:
        self.player.start(self.store.state.data.with_text(option, text))

    def _presets(self, state: State) -> Node:
        own = {"seed": state.settings.seed, "start_costs": state.settings.start_costs}
        presets = {name: one.replace(**own) for name, one in state.data.presets().items()}
        chosen = next((name for name, one in presets.items() if one == state.settings), None)

        def choose(name: str) -> None:
            if presets[name] != self.store.state.settings:
                self.player.start(settings=presets[name])

        return switch(PRESETS, chosen, choose)

    def _basic(self, state: State, name: str) -> Node:
        remark = ADVICE[name] if name in RATES else ""
        if (
            name == "alignment"
            and not state.loading
            and (start := state.history and state.history.start)
        ):
            remark = start.reason
        below = el("p.small.muted", remark) if remark else None
        return el("div", labelled(self._setting(state, name)), below)

    def _setting(self, state: State, name: str) -> Field:
        declared = Settings.declared(name)
        effect = "Can change during a run." if name in LIVE else "Starts a new run."
        help = f"{declared.doc} {ADVICE[name]} {effect}".replace("`", "")
        if name == "start_costs":  # a matrix, which no field can hold
            choose = partial(self.session.intake.open, "matrix")
            return Field(declared.label, help, button(declared.label, help, choose, face="Upload…"))

        def change(text: str) -> None:
            self.player.change(**{name: Settings.parse(name, text)})
            if name == "blend" and self.store.state.settings.blend:
                self.store.show_tab("Blend")

        empty = "crisp" if name == "beta" else "automatic"
        return option_field(declared, help, getattr(state.settings, name), change, empty)

    def _given_matrix(self, state: State) -> Node:
        remove = button(
            "Remove",
            "Start again without your matrix.",
            lambda: self.player.change(start_costs=None),
        )
        given = state.settings.start_costs is not None
        return el("div.field", el("span", "Own matrix"), remove, hidden=not given)

    def _pace(self, state: State) -> list[Field]:
        speeds = {speed: f"{speed} / s" if SPEEDS[speed] else speed for speed in SPEEDS}
        return [
            select(
                "Speed", "Epochs a second while playing.", speeds, state.speed, self.setter("speed")
            ),
            entry(
                "Stop every",
                "Playing stops by itself at each multiple of this many epochs.",
                state.stop_every,
                lambda text: self.store.set(stop_every=whole_epochs("Stop every", text)),
                "never",
            ),
        ]
