"""Column names: making them usable, and finding the ones that a user typed."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from manyvars.errors import UserError, suggestion
from manyvars.reading.options import Names, Pairs, listed
from manyvars.reading.spelling import as_text, quoted, tidy


def distinct(names: list[str]) -> list[str]:
    """Call an unnamed third column "Column 3", and a second "x" "x (2)"."""
    tidied = [tidy(name) for name in names]
    taken, result = set(tidied), dict[str, None]()
    for position, name in enumerate(tidied, 1):
        if not name or name in result:
            stem = name = name or f"Column {position}"
            copy = 1
            while name in taken:
                name = f"{stem} ({(copy := copy + 1)})"
            taken.add(name)
        result[name] = None
    return list(result)


class Header:
    """Names, in which what a user typed is found whatever its case and spacing."""

    def __init__(
        self, names: Iterable[str], file: str = "", aliases: Mapping[str, str] | None = None
    ) -> None:
        self.names, self.file, self.aliases = list(names), file, aliases or {}
        self.position = {name: i for i, name in enumerate(self.names)}

    def match(self, typed: object) -> str | None:
        """The name that is `typed`, or else the only one that differs just in case and spacing."""
        if typed in self.position:
            return str(typed)
        text = tidy(as_text(typed))
        return text if text in self.position else self._by_bare_name.get(_bare(text))

    def find(self, typed: object) -> str:
        """Like `match`, but refuse an unknown name and suggest the nearest."""
        name = self.match(typed)
        if name is None:
            raise UserError(
                f"'{self.file}' has no column '{typed}'.{suggestion(str(typed), self.names)} "
                f"Its columns are {quoted(self.names, 30)}.",
                code="no_such_column",
                columns=[str(typed)],
            )
        return name

    def find_all(self, typed: Names) -> list[str]:
        """Find each name or range of a list."""
        return list(
            dict.fromkeys(name for piece in self.split(typed) for name in self._span(piece))
        )

    def split(self, typed: Names) -> list[str]:
        """Split a list at its commas. Pieces that spell a name with commas are that name."""
        pieces = [piece for text in listed(typed) for piece in as_text(text).split(",")]
        if not pieces:
            return []
        commas = (name.count(",") for name in [*self.names, *self.aliases])
        longest = 1 + 2 * max(commas, default=0)
        found, start = [], 0
        while start < len(pieces):
            joined = (",".join(pieces[start : start + n]) for n in range(longest, 1, -1))
            text = next((t for t in joined if self.match(t) or self._ends(t)), pieces[start])
            found += [text.strip()] * bool(text.strip())
            start += text.count(",") + 1
        return found

    def pairs(self, typed: Pairs) -> list[tuple[str | None, str]]:
        """Split each `COLUMN=VALUE`. A bare value has None as its column."""
        if isinstance(typed, Mapping):
            return [(self.find(k), as_text(v)) for k in typed for v in listed(typed[k])]
        found: list[tuple[str | None, str]] = []
        for text in map(as_text, listed(typed)):
            splits = [(text[: m.start()], text[m.end() :]) for m in re.finditer("(?<=.)=", text)]
            known = [split for split in splits if self.match(split[0])]
            if known or re.search(r"[\w)]\s*=", text):
                column, value = (known or splits)[-1]
                found.append((self.find(column), value.strip()))
            else:
                found.append((None, text.strip()))
        return found

    def _span(self, typed: str) -> list[str]:
        """One column, or all from FIRST to LAST if `typed` is `FIRST:LAST` and not a name."""
        if name := self.match(typed):
            return [name]
        halves = typed.split(":")
        mistyped = len(halves) == 2 and any(map(self.match, halves))
        ends = self._ends(typed) or (halves if mistyped else [typed] * 2)
        first, last = sorted(self.position[self.find(end)] for end in ends)
        return self.names[first : last + 1]

    def _ends(self, typed: str) -> list[str] | None:
        """The two names of a range, which may have colons of their own."""
        splits = ([typed[: m.start()], typed[m.end() :]] for m in re.finditer(":", typed))
        return next((ends for ends in splits if all(map(self.match, ends))), None)

    @cached_property
    def _by_bare_name(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {}
        for name in self.names:
            found[_bare(name)] = None if _bare(name) in found else name
        return {_bare(alias): name for alias, name in self.aliases.items()} | found


def _bare(name: str) -> str:
    return re.sub(r"[\s_]", "", name.casefold())
