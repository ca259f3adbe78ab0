"""The Lesson menu, and the bar that leads through a lesson's steps."""

from functools import partial

from ..lessons import LESSONS, show_step
from ..state import State
from ..ui.controls import button, select
from ..ui.html import Node, el
from .base import View


def lesson_menu(view: View, state: State) -> Node:
    """It always reads "Lesson"; the bar names the one under way."""
    options = {"": "Lesson"} | {name: lesson.title for name, lesson in LESSONS.items()}
    help = "A few guided steps. Each sets up the page with a new run, and says what to look at."

    def begin(name: str) -> None:
        if name:
            show_step(view.player, name, 0)

    menu = select("Lesson", help, options, "", begin)
    menu[1]["data-lesson"] = str(state.lesson)  # changes the tree, which puts the first option back
    return menu


def lesson_bar(view: View, state: State) -> Node:
    if not state.lesson:
        return None
    name, index = state.lesson
    lesson, go = LESSONS[name], partial(show_step, view.player, name)
    close = partial(view.store.set, lesson=None)
    if index + 1 < len(lesson.steps):
        onward = button("Next", "Go to the next step.", partial(go, index + 1), look="primary")
    else:
        onward = button("Finish", "End the lesson, and keep the run.", close, look="primary")
    place = el("span.small.muted", f"Step {index + 1} of {len(lesson.steps)}")
    return el(
        "div.notice.row.lesson",
        el("div.column.which", el("b", lesson.title), place),
        el("span.grow", lesson.steps[index].text, role="status"),
        el(
            "div.row.steps",
            button(
                "Back", "Go to the step before.", partial(go, index - 1), icon="left", look="icon"
            )
            if index
            else None,
            button(
                "Repeat step",
                "Set this step up again.",
                partial(go, index),
                icon="reset",
                look="icon",
            ),
            onward,
            button(
                "Close lesson",
                "Leave the lesson, and keep the run.",
                close,
                icon="close",
                look="icon",
            ),
        ),
    )
