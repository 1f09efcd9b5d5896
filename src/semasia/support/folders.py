"""Writes an output folder whole or not at all, and never over anyone else's files."""

import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from semasia.support.errors import SemasiaError

_DRAFT = ".semasia-draft"
"""Has a fixed name, so that the next run clears away what a killed one left."""


def check_output(folder: Path, is_ours: Callable[[Path], bool]) -> None:
    """Refuse a path that holds anything but earlier output of the same kind."""
    if not folder.exists():
        nearest = next(parent for parent in folder.resolve().parents if parent.exists())
        if not nearest.is_dir():
            raise SemasiaError(f"Cannot make {folder}: {nearest} is a file. Choose another --out.")
    elif not folder.is_dir() or (
        any(folder.iterdir()) and not ((folder / _DRAFT).is_dir() or is_ours(folder))
    ):
        raise SemasiaError(
            f"{folder} exists and was not written by this command, so it stays as it is. "
            "Choose a new or empty folder."
        )


@contextmanager
def writing(folder: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """Yields a draft folder, whose files then replace their namesakes; other files stay."""
    check_output(folder, is_ours)
    try:
        is_new, whole = not folder.exists(), folder.resolve()
        draft = whole.with_name(f".{whole.name}{_DRAFT}") if is_new else folder / _DRAFT
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            yield draft
            if is_new:
                draft.rename(whole)
            for file in sorted(path for path in draft.rglob("*") if path.is_file()):
                final = folder / file.relative_to(draft)
                final.parent.mkdir(parents=True, exist_ok=True)
                file.replace(final)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise SemasiaError(
            f"Cannot write {folder}: {error.strerror}. Free some space or choose another folder."
        ) from error


def need_disk(folder: Path, size: float, purpose: str, remedy: str) -> None:
    """Refuse unless `size` bytes are free where `folder` is or will be."""
    existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    if size > free:
        raise SemasiaError(
            f"{purpose} needs about {decimal(int(size))} of disk space in {folder}, and "
            f"{decimal(free)} is free. Make room, or {remedy}."
        )


def check_new_file(path: Path) -> None:
    """For an export, which its owner may since have worked on."""
    if path.exists():
        raise SemasiaError(f"{path} exists, and stays as it is. Choose another name, or delete it.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft file, which then takes the place of `path` whole or not at all."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SemasiaError(
            f"Cannot write {path}: {error.strerror}. Free some space or choose another place."
        ) from error
