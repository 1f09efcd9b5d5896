"""Content hashes, which name cache entries and seed random draws, and checksums of folders."""

import hashlib
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

MANIFEST = "manifest.json"

_ALWAYS_CHECKED = 1 << 26  # bytes; a larger file is read through only if it was written to since


def digest(*values: Any) -> str:
    """A hash of arrays and JSON-like values that is the same in every process."""
    hashed = hashlib.sha256()
    for value in values:
        if isinstance(value, np.ndarray):
            hashed.update(f"{value.dtype}{value.shape}".encode())
            hashed.update(np.ascontiguousarray(value).data)
        else:
            hashed.update(json.dumps(value, sort_keys=True, default=repr).encode())
        hashed.update(b"\0")
    return hashed.hexdigest()[:32]


def file_digest(path: Path) -> str:
    """A hash of a file's bytes."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def stamp(*paths: Path) -> list[Any]:
    """What changes whenever these files are written to, and is known without reading them."""
    found = ((str(path.resolve()), path.stat()) for path in paths)
    return [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for name, s in found]


def generator(*values: Any) -> np.random.Generator:
    """Random numbers that depend only on `values`, such as the seed and one word."""
    return np.random.default_rng(int(digest(*values), 16))


def write_manifest(folder: Path) -> None:
    """Record the checksums of a folder's files, by which damage is noticed."""
    files = {
        path.relative_to(folder).as_posix(): (*_size_and_time(path), _checksum(path))
        for path in folder.rglob("*")
        if path.is_file()
    }
    (folder / MANIFEST).write_text(json.dumps(files), encoding="utf-8")


def is_intact(folder: Path) -> bool:
    """Whether every recorded file is there and unchanged."""
    try:
        for name, (size, written, checksum) in json.loads((folder / MANIFEST).read_bytes()).items():
            found = _size_and_time(folder / name)
            trusted = size > _ALWAYS_CHECKED and found == (size, written)
            if found[0] != size or not (trusted or _checksum(folder / name) == checksum):
                return False
    except (OSError, ValueError, TypeError, AttributeError):
        return False
    return True


def _size_and_time(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
