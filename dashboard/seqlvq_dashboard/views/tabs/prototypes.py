"""Each prototype, read through the real sequences that are nearest to it."""

from ...session.state import State
from ...ui.glossary import explained
from ...ui.html import Node, el
from ..parts.base import Tab, label_tags
from ..parts.pictures import picture, sequence_item
from ..parts.words import row_id

MOST_PROTOTYPES = 100


class PrototypesTab(Tab):
    title = "Prototypes"
    help = "The training sequences that are nearest to each prototype."

    def prepare(self, state: State) -> list[Node]:
        model, landmarks = state.snapshot.model, state.history.experiment.task.landmarks
        digits = state.recipe.data.kind == "digits"
        blocks, tags = [], label_tags(state)
        for prototype, owner in enumerate(model.prototype_classes[:MOST_PROTOTYPES].tolist()):
            rows = dict.fromkeys(landmarks[model.exemplars[prototype]].tolist())
            items = [self._exemplar(state, row) for row in rows]
            head = el("b", tags[model.classes[owner]])
            blocks.append(
                el(
                    "div",
                    head,
                    el("div.row.exemplars" if digits else "div.column.exemplars", *items),
                )
            )
        return blocks

    def _exemplar(self, state: State, row: int) -> Node:
        own, name = state.recipe.data.own is not None, row_id(state, "train", row)
        tag = el("span.muted.small.cut", name, style="flex:none;max-width:40%") if own else None
        return sequence_item(
            self, state, "train", row, tag, picture(state, state.train.sequences[row])
        )

    def render(self, state: State, blocks: list[Node]) -> list[Node]:
        total = len(state.snapshot.model.prototype_classes)
        which = (
            f"each of the first {len(blocks)} of {total} prototypes"
            if total > len(blocks)
            else "each prototype"
        )
        text = f"The exemplars of {which}, nearest first. Click one to inspect it."
        prior = state.snapshot.prototypes.prior
        if prior is not None and state.snapshot.settings.prototype_prior is None:
            text += f" The data chose a prior of {prior:g}."
        note = el("p.caption", *explained(text))
        return [el("div.pane", el("div.column.grow", note, el("div.prototypes.scroll", *blocks)))]
