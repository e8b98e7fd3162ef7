"""What the user asked for, in the file's own column names, before any data are loaded."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading.filters import Condition
from manyvars.reading.names import Header
from manyvars.reading.options import Kind, Options, Pairs, listed
from manyvars.reading.spelling import as_text, quoted

NONE = "none"  # turns off a guess, unless a column has this name


@dataclass(frozen=True, kw_only=True)
class Request:
    """Options with their columns found. For the first four, None is a guess and "" is none."""

    id: str | None
    counts: str | None
    weights: str | None
    clustered_by: str | None
    response: str | None
    kinds: dict[str, Kind]  # the response, then each candidate column -> what it must hold
    named: set[str]  # columns that are refused, not left out, if they do not suit
    chosen: bool  # whether the user chose the columns
    against: list[str]
    groups: list[str]
    supplementary: list[str]
    supplementary_rows: list[str]
    categorical: set[str]
    reverse: list[str]
    log: list[str]
    scales: dict[str, list[str]]
    missing: list[tuple[str | None, str]]
    orders: list[tuple[str | None, list[str]]]
    references: dict[str, str]
    where: Condition | None

    @property
    def items(self) -> list[str]:
        """The items of all scales."""
        return list(dict.fromkeys(item for items in self.scales.values() for item in items))

    @property
    def needed(self) -> list[str]:
        """Every column that an option calls for."""
        single = [self.id, self.counts, self.weights, self.clustered_by]
        names = [*self.kinds, *self.supplementary, *self.items, *filter(None, single)]
        names += self.where.columns if self.where else []
        return [name for name in dict.fromkeys(names) if name not in self.scales]


def request(header: Header, options: Options) -> Request:
    """Find the names that the user typed, and refuse options that contradict each other."""
    scales = _scales(options.scale, header)
    if not options.items:
        header = Header([*header.names, *scales], header.file, header.aliases)
    id, counts, weights, clustered_by = (
        _one(typed, header)
        for typed in (options.id, options.counts, options.weights, options.clustered_by)
    )
    response = header.find(options.response) if options.response else None
    chosen, also, against, groups, declared, turned = (
        header.find_all(getattr(options, name))
        for name in ("columns", "also", "against", "groups", "categorical", "reverse")
    )
    pieces = header.split(options.supplementary)
    rows = [p for p in pieces if "counts" in options.forms and not header.match(p) and ":" not in p]
    supplementary = header.find_all([piece for piece in pieces if piece not in rows])
    items = [item for items in scales.values() for item in items]
    if scales and options.items:
        chosen = list(dict.fromkeys(chosen + items))

    for role, name in {"id": id, "counts": counts, "weights": weights}.items():
        if name and name == response:
            raise UserError(f"Column '{name}' cannot be both the response and the {role}.")
    if both := [name for name in supplementary if name in [response, *against, *groups]]:
        raise UserError(
            f"{quoted(both)} cannot be both analysed and ", Setting("supplementary"), "."
        )
    taken = {response, id, counts, *supplementary, *against, *groups}
    taken |= set() if chosen else {weights, clustered_by}
    others = [name for name in [*(chosen or header.names), *also] if name not in taken]
    if not (others or groups):
        raise UserError("No column is left to analyse. Name others in ", Setting("columns"), ".")
    kinds: dict[str, Kind] = {response: options.response_kind} if response else {}
    kinds |= dict.fromkeys(others + against, options.kind)
    kinds |= dict.fromkeys(groups, "categorical")
    logged = header.find_all(options.log)
    for option, names, more in (("reverse", turned, items), ("log", logged, [])):
        if unused := sorted(set(names) - {*kinds, *more, *supplementary}):
            raise UserError(
                Setting(option), f" names {quoted(unused)}, which is not among the columns used."
            )
    references = _references(options.reference, header)
    named = {*chosen, *logged, *also, *against, *groups, *references, *filter(None, [response])}
    named |= (set(turned) - set(items)) | (set() if options.kind == "numeric" else set(declared))
    return Request(
        id=id,
        counts=counts,
        weights=weights,
        clustered_by=clustered_by,
        response=response,
        kinds=kinds,
        named=named,
        chosen=bool(chosen),
        against=against,
        groups=groups,
        supplementary=supplementary,
        supplementary_rows=rows,
        categorical={*declared, *groups, *references},
        reverse=turned,
        log=logged,
        scales=scales,
        missing=header.pairs(options.missing),
        orders=_orders(options.order, header),
        references=references,
        where=Condition(options.where, header) if options.where else None,
    )


def _one(typed: str | None, header: Header) -> str | None:
    if not typed:
        return None
    return "" if str(typed).casefold() == NONE and not header.match(typed) else header.find(typed)


def _scales(typed: Pairs, header: Header) -> dict[str, list[str]]:
    pairs = (
        typed.items()
        if isinstance(typed, Mapping)
        else (t.partition("=")[::2] for t in listed(typed))
    )
    scales: dict[str, list[str]] = {}
    for text, items in pairs:
        name, found = str(text).strip(), header.find_all(items)
        if not name or len(found) < 2:
            raise UserError(
                "A scale needs a name and two or more items, as in ",
                Setting("scale", {"calm": "q1:q5"}),
                ".",
            )
        if name in header.position or name in scales:
            raise UserError(
                f"There is already a column or scale called '{name}'. Use another name."
            )
        scales[name] = found
    return scales


def _references(typed: Pairs, header: Header) -> dict[str, str]:
    references: dict[str, str] = {}
    for name, level in header.pairs(typed):
        if name is None or references.setdefault(name, level) != level:
            raise UserError(
                "Give each column one reference level, as in ",
                Setting("reference", {name or "group": level}),
                ".",
            )
    return references


def _orders(typed: Pairs, header: Header) -> list[tuple[str | None, list[str]]]:
    if isinstance(typed, Mapping):
        typed = {name: "<".join(map(as_text, listed(words))) for name, words in typed.items()}
    orders = []
    for name, text in header.pairs(typed):
        # An answer may itself begin with the sign, as in "<5<5 to 9".
        words = [word.strip() for word in re.findall(r"(?:^|<)(\s*<?[^<]+)", text)]
        if len({word.casefold() for word in words}) < max(len(words), 2):
            raise UserError(
                "Give two or more different answers from the lowest to the highest, as in ",
                Setting("order", "Low<Middle<High"),
                ".",
            )
        orders.append((name, words))
    return orders
