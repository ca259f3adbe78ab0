"""Carries files between the browser and the server, over the tab's own connection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol

import panel as pn
from panel.custom import JSComponent

import seqlvq
from seqlvq import InputError, limits

CHUNK = 2 * 2**20  # bytes
MOST_FILES = 2_000


class Recipient(Protocol):
    def receiving(self, share: float) -> None: ...
    def take(self, uploads: Sequence[Any]) -> None: ...
    def refuse(self, problem: InputError) -> None: ...


@dataclass
class _Offer:
    """Files that arrive as one stream of bytes."""

    number: int
    names: list[str]
    sizes: list[int]
    pasted: bool
    stream: bytearray = field(default_factory=bytearray)

    def uploads(self) -> list[Any]:
        view, ends = memoryview(self.stream), accumulate(self.sizes)
        parts = (bytes(view[end - size : end]) for size, end in zip(self.sizes, ends, strict=True))
        return [
            seqlvq.io.Upload(name, part.decode(errors="replace") if self.pasted else part)
            for name, part in zip(self.names, parts, strict=True)
        ]


class Courier(JSComponent):
    """The browser offers files by name and size, and sends only the chunks that are asked for.

    An element with `data-courier` set to "pick", "paste" or "link" acts when it is clicked.
    """

    _esm = Path(__file__).with_name("courier.js")

    def __init__(
        self,
        recipient: Recipient,
        report: Callable[[str, bool], None],
        attempt: Callable[..., None],
    ) -> None:
        super().__init__(margin=0)
        self._recipient, self._report, self._document = recipient, report, pn.state.curdoc
        self._offer: _Offer | None = None
        self._outgoing: dict[int, bytes] = {}
        self._saved = 0
        self.on_msg(lambda event: attempt(self._receive, event.data))

    def download(self, name: str, content: bytes) -> None:
        """In chunks that the browser asks for, so that the page stays alive on a slow line."""
        self._saved += 1
        self._outgoing[self._saved] = content
        self._post({"save": name, "number": self._saved, "size": len(content)})

    def abandon(self) -> None:
        self._offer = None

    def _post(self, message: dict[str, Any]) -> None:
        self._document.add_next_tick_callback(partial(self._send_msg, message))

    def _receive(self, message: dict[str, Any]) -> None:
        offer = self._offer
        try:
            match message:
                case {"offer": int(number), "names": list(names), "sizes": list(sizes)}:
                    _check(names, sizes)
                    pasted = bool(message.get("pasted"))
                    self._go_on(_Offer(number, list(map(str, names)), sizes, pasted))
                case {"of": number, "chunk": chunk} if offer and number == offer.number:
                    expected = min(CHUNK, sum(offer.sizes) - len(offer.stream))
                    if not isinstance(chunk, bytes | memoryview) or len(chunk) != expected:
                        raise InputError("The file could not be read whole. Choose it again.")
                    offer.stream += chunk
                    self._go_on(offer)
                case {"wants": int(number), "start": int(start)} if number in self._outgoing:
                    self._send_chunk(number, start)
                case {"report": str(text), "worked": bool(worked)}:
                    self._report(text[:200], worked)
        except InputError as problem:
            self.abandon()
            self._recipient.refuse(problem)

    def _send_chunk(self, number: int, start: int) -> None:
        content = self._outgoing[number]
        self._post({"number": number, "chunk": content[start : start + CHUNK]})
        if start + CHUNK >= len(content):
            del self._outgoing[number]
        else:
            self._report(f"Downloading… {start / len(content):.0%}", True)

    def _go_on(self, offer: _Offer) -> None:
        """Ask for the next chunk, or hand the files over if they are whole."""
        self._offer, start, size = offer, len(offer.stream), sum(offer.sizes)
        self._recipient.receiving(start / max(size, 1))
        if start < size:
            self._post({"of": offer.number, "start": start, "end": start + CHUNK})
        else:
            self.abandon()
            self._recipient.take(offer.uploads())


def _check(names: list[Any], sizes: list[Any]) -> None:
    limits.check(len(names), MOST_FILES, "files", "Join them into one.")
    if not names or len(names) != len(sizes) or not all(type(n) is int and n >= 0 for n in sizes):
        raise InputError("No file arrived. Choose it again.")
    is_model = len(names) == 1 and str(names[0]).endswith(".seqlvq")
    most = limits.MODEL_UPLOAD_BYTES if is_model else limits.UPLOAD_BYTES
    if sum(sizes) > most:
        raise InputError(
            f"The upload is larger than the limit of {most / 2**20:g} MiB. "
            "Use a sample, or the command line."
        )
