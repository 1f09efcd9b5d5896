"""Memory: how much is free, and arrays that stay on disk.

Every page of a mapped file that was touched counts as the process's memory until it is released,
and batch systems and Dask end a process by that count.
"""

import mmap
from pathlib import Path
from typing import Any
from weakref import WeakSet

import numpy as np
from rich.filesize import decimal

from semasia.support.errors import SemasiaError

_WINDOW = 1 << 26  # bytes; smaller files may stay in memory whole

_large: WeakSet[mmap.mmap] = WeakSet()

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def map_file(path: Path, dtype: Any, mode: Any = "r", offset: int = 0, shape: Any = None) -> Any:
    """A file of bare numbers as an array."""
    if path.stat().st_size == 0:
        return np.empty(0, dtype)
    return _noted(np.memmap(path, dtype, mode, offset, shape))


def map_npy(path: Path) -> np.ndarray:
    """A `.npy` file, read-only."""
    return _noted(np.load(path, mmap_mode="r"))


def backing(array: Any) -> np.memmap | None:
    """The whole mapping that an array is a view of, if any."""
    while isinstance(array, np.ndarray) and not isinstance(array.base, mmap.mmap):
        array = array.base
    return array if isinstance(array, np.memmap) else None


def release(*arrays: np.ndarray) -> None:
    """Let go of the pages of these arrays' files, which stay readable."""
    for array in arrays:
        if (whole := backing(array)) is not None and whole.nbytes > _WINDOW:
            _drop_pages(whole.base)


def release_all() -> None:
    """Between two stages, so that what one has read is not added to the other's memory."""
    for mapping in list(_large):
        _drop_pages(mapping)


def take(array: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """`array[indices]`, with only a window of a large file in memory at a time."""
    if array.nbytes <= _WINDOW or not np.size(indices):
        return array[indices]
    size = _WINDOW // array.itemsize
    if np.ptp(indices) < size:
        found = array[indices]
        release(array)
        return found
    order = np.argsort((indices // size).astype(np.uint16), kind="stable")
    found, rising = np.empty(len(indices), array.dtype), indices[order]
    cuts = np.searchsorted(rising, np.arange(size, len(array), size))
    for places, some in zip(np.split(order, cuts), np.split(rising, cuts), strict=True):
        found[places] = take(array, some)
    return found


def _noted(array: np.memmap) -> np.ndarray:
    if array.nbytes > _WINDOW and array.mode != "c":
        _large.add(array.base)  # type: ignore[arg-type]
    return np.asarray(array)


def _drop_pages(mapping: Any) -> None:
    if mapping in _large and hasattr(mmap, "MADV_DONTNEED"):  # Windows trims them by itself
        mapping.madvise(mmap.MADV_DONTNEED)


def need_memory(size: float, purpose: str, remedy: str) -> None:
    """Refuse unless `size` more bytes of memory can be had."""
    if size > (free := free_memory()):
        raise SemasiaError(
            f"{purpose} needs about {decimal(int(size))} of memory, and {decimal(free)} is free. "
            f"Close other programs, or {remedy}."
        )


def free_memory() -> int:
    """Bytes to be had without swapping, and within a container's limit."""
    import psutil

    stated = [path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if path.exists()]
    return min([psutil.virtual_memory().available, *(int(n) for n in stated if n.isdecimal())])
