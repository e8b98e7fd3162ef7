"""The files in a folder or a zip of submissions, with any zips among them unpacked."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from manyvars.errors import UserError
from manyvars.homework.course import KEY

MOST_BYTES = 100_000_000  # in one file, unpacked
_TOO_LARGE = f"It is over {MOST_BYTES // 10**6} MB. Ask for it again, without its longest output."
_DEEPEST = 2  # a student's zip inside the platform's
_ZIPPED_DOCUMENTS = (".docx", ".xlsx", ".odt", ".pages")
_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini", KEY, "course.json"}


@dataclass(frozen=True)
class Upload:
    """One file, with its text or else the `fault` that keeps it from being read."""

    name: str
    saved: datetime
    text: str = ""
    fault: str = ""


def find(place: Path) -> Iterator[Upload]:
    """Each file but those that a system, Jupyter or `assign` left there."""
    if not place.exists():
        raise UserError(f"There is no '{place}'. Name the folder or the zip file of submissions.")
    for file in sorted(place.rglob("*")) if place.is_dir() else [place]:
        name = file.relative_to(place).as_posix() if place.is_dir() else file.name
        if file.is_file() and not _is_clutter(name):
            saved = datetime.fromtimestamp(file.stat().st_mtime)
            try:
                with file.open("rb") as stream:
                    yield from _unpacked(name, saved, stream, _DEEPEST, place.is_dir())
            except OSError as error:
                yield Upload(name, saved, fault=f"It cannot be opened: {error.strerror}.")


def _unpacked(
    name: str, saved: datetime, stream: IO[bytes], depth: int, in_names: bool = True
) -> Iterator[Upload]:
    """The file, or the members of a zip, whose names begin with the zip's if `in_names`."""
    if not (depth and zipfile.is_zipfile(stream)) or name.lower().endswith(_ZIPPED_DOCUMENTS):
        stream.seek(0)
        content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            yield Upload(name, saved, fault=_TOO_LARGE)
        else:
            yield Upload(name, saved, content.decode("utf-8-sig", "replace"))
        return
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile:
        yield Upload(name, saved, fault="It is a damaged zip file.")
        return
    for member in archive.infolist():
        inner = f"{name}/{member.filename}" if in_names else member.filename
        if member.is_dir() or _is_clutter(member.filename):
            continue
        if member.file_size > MOST_BYTES:
            yield Upload(inner, saved, fault=_TOO_LARGE)
            continue
        try:
            when = datetime(*member.date_time) if member.date_time[1] else saved
            content = archive.read(member)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError):
            yield Upload(inner, saved, fault="It is damaged, or has a password.")
        else:
            yield from _unpacked(inner, when, BytesIO(content), depth - 1)


def _is_clutter(name: str) -> bool:
    return any(
        part in _CLUTTER or (part.startswith(".") and part != "..")
        for part in PurePosixPath(name).parts
    )
