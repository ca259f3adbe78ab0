"""Assembles the page."""

import panel as pn

import seqlvq


def create_app() -> pn.viewable.Viewable:
    """One browser tab's page."""
    run = seqlvq.Run(*seqlvq.load("replacement").split())
    return pn.pane.Str(f"Epoch {run.snapshot.epoch}")


def warm_up() -> None:
    """Import and compile what the first page needs."""
    seqlvq.Run(*seqlvq.load("replacement").split()).step()
