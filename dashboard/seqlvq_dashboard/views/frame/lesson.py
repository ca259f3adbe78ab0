"""The Lesson menu, and the bar that leads through a lesson's steps."""

from ...session.lessons import LESSONS, is_set_up, show_step
from ...session.state import State
from ...ui.controls import button, select
from ...ui.glossary import explained
from ...ui.html import Node, el
from ..parts.base import View
from .lesson_facts import Facts


def lesson_menu(view: View) -> Node:
    """It always reads "Lesson"; the bar names the one under way."""
    options = {"": "Lesson"} | {name: lesson.title for name, lesson in LESSONS.items()}
    help = "A few guided steps. Each sets up the page with a new run, and says what to look at."

    def begin(name: str) -> None:
        if name:
            show_step(view.player, name, 0)

    return select("Lesson", help, options, "", begin)


def lesson_words(state: State) -> str:
    if not state.lesson:
        return ""
    if not is_set_up(state):
        return "You have changed what this step speaks of. Repeat the step, or go on to another."
    name, index = state.lesson
    return LESSONS[name].steps[index].text.format_map(Facts(state))


def lesson_bar(view: View, state: State, words: str) -> Node:
    if not state.lesson:
        return None
    name, index = state.lesson
    lesson, close = LESSONS[name], view.player.end_lesson

    def move(by: int) -> None:
        if now := view.store.state.lesson:  # a quick second click comes before the next frame
            last = len(LESSONS[now[0]].steps) - 1
            show_step(view.player, now[0], min(max(now[1] + by, 0), last))

    back = button(
        "Back",
        "Go to the step before.",
        lambda: move(-1),
        icon="left",
        look="icon",
        disabled=index == 0,
    )
    again = button("Repeat step", "Set it up again.", lambda: move(0), icon="reset", look="icon")
    if index + 1 < len(lesson.steps):
        onward = button("Next", "Go to the next step.", lambda: move(1), look="primary")
    else:
        onward = button("Finish", "End the lesson, and go back to your run.", close, look="primary")
    leave = button("Close lesson", "Go back to your run.", close, icon="close", look="icon")
    place = el("span.small.muted", f"Step {index + 1} of {len(lesson.steps)}")
    return el(
        "div.notice.row.lesson",
        el("div.column.which", el("b", lesson.title), place),
        el("p.grow.words", *explained(words)),
        el("div.row.steps", back, again, onward, leave),
    )
