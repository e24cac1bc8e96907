"""ctypes would swallow a Ctrl-C that came within a callback. So another thread works, and the caller's listens."""

import queue
import threading
from collections.abc import Callable

from . import _c

Progress = Callable[[float], object] | None
Warn = Callable[[str], object] | None
# A share of the work, a warning, or the end.
News = float | str | _c.Handle | Exception


def run(turn: threading.Lock, options: _c.Options, progress: Progress, make: Callable[[], _c.Handle],
        warn: Warn = None) -> _c.Handle:
    """Calls `make`, which passes the options to the library, once it has the turn."""
    news: queue.SimpleQueue[News] = queue.SimpleQueue()
    stop = threading.Event()

    def pass_on(share: float, _: object) -> bool:
        news.put(share)
        return stop.is_set()

    def compute() -> None:
        try:
            with turn:
                news.put(make())
        except Exception as error:
            news.put(error)

    options.progress = _c.Progress(pass_on)
    if warn is not None:
        options.warn = _c.Warn(lambda warning, _: news.put(warning.decode(errors="replace")))
    worker = threading.Thread(target=compute, name="nusselt")
    try:
        worker.start()
        while isinstance(item := _next_of(news), (float, str)):
            if isinstance(item, float) and progress is not None:
                progress(item)
            if isinstance(item, str) and warn is not None:
                warn(item)
    finally:
        stop.set()
        if worker.is_alive():
            worker.join()
    if isinstance(item, Exception):
        raise item
    return item


def _next_of(news: "queue.SimpleQueue[News]") -> News:
    """A signal may go to any thread, and then does not wake this one."""
    while True:
        try:
            return news.get(timeout=0.1)
        except queue.Empty:
            continue
