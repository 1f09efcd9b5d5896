"""Progress bars, on standard error and only where someone is watching."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm import tqdm

hidden = ContextVar("hidden", default=False)
"""Set on workers, whose bars would write over that of the whole."""

_watched: ContextVar[list[tqdm] | None] = ContextVar("watched", default=None)


def progress(description: str, total: float | None = None, unit: str = "words") -> tqdm:
    """A bar to use in a `with` block and `update(n)`; work of under half a second shows none."""
    if (bars := _watched.get()) is not None and not hidden.get():
        bars.append(tqdm(desc=description, total=total, file=io.StringIO(), mininterval=60))
        return bars[-1]
    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        unit_scale=True,
        disable=hidden.get() or None,
        leave=False,
        delay=0.5,
    )


@contextmanager
def watched(bars: list[tqdm]) -> Iterator[None]:
    """Bars go into this list and not to the terminal. One that has ended is `disable`d."""
    outer = _watched.set(bars)
    try:
        yield
    finally:
        _watched.reset(outer)
        bars.clear()
