"""The steps of every analysis: read, fit, and put the report's blocks in order."""

import platform
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any

from manyvars import analyses, reading
from manyvars.analyses.options import CLUSTERED_BY, IMPUTE, PREDICT, WEIGHTS
from manyvars.analyses.spec import Settings
from manyvars.documents import Block, Code, Data, Heading, Note, Reference, Text
from manyvars.documents.pictures import Artist
from manyvars.errors import UserError
from manyvars.messages import Flag
from manyvars.methods.model import Predictor
from manyvars.prose import listing
from manyvars.reports import account, command, dropped, new_rows, scales
from manyvars.reports.report import Report

_LIBRARIES = ("manyvars", "numpy", "scipy", "pandas")
_QUIET = (
    "The automatic checks of the data and the fit raised no warning. They cannot tell how the "
    "rows were chosen, or whether this method answers your question."
)


def compose(method: str, data: Any, settings: Settings) -> Report:
    """Run an analysis whose settings have been checked."""
    spec, sections = analyses.spec(method), analyses.sections(method)
    excluded = {option.excludes for name, option in spec.takes.items() if settings[name] is True}
    can_impute, table = IMPUTE.name in settings.keys() - excluded, None
    try:
        table = reading.read(data, **_request(method, settings))
        model = sections.fit(table, settings)
    except UserError as refusal:
        raise dropped.as_cause(refusal, table, can_impute) from None

    groups = model.open_columns if isinstance(model, Predictor) else ()
    opening: list[Block] = [Heading(spec.title, 1), *account.section(table, groups)]
    opening += dropped.section(table, can_impute, groups)
    stated = scales.describe(table)
    body: list[Block] = [*scales.section(stated, table)]
    body += [block for section in sections.SECTIONS for block in section(model, table)]
    if settings.get(PREDICT.name) is not None:
        body += new_rows.section(model, table, settings[PREDICT.name])
    closing: list[Block] = [Heading("Methods"), Text(account.sample(table))]
    closing += scales.methods(stated, table)
    closing += [*sections.methods(model, table), _software(spec.libraries, settings["seed"])]
    closing += [Heading("Results"), *scales.results(stated), *sections.results(model, table)]

    everything = [*opening, *body, *closing]
    flags = [*table.flags, *model.flags, *(b.flag for b in everything if isinstance(b, Note))]
    tables = model.tables() | {b.name: b.frame for b in everything if isinstance(b, Data)}
    closing += [*_references(everything), *_files(tables, command.line(method, data, settings))]
    return Report(
        method=method,
        settings=settings,
        data=table,
        model=replace(model, schema=table.schema),
        tables=tables,
        flags=flags,
        body=(*_in_place(opening), *_points_to_check(flags), *_in_place(body)),
        closing=tuple(_in_place(closing)),
        source=data,
        artist=Artist(account.drawn_text(table)),
    )


def _request(method: str, settings: Settings) -> dict[str, Any]:
    """The keywords of `reading.read`: what the method takes, and what the user said."""
    spec = analyses.spec(method)
    request = asdict(spec.reads)
    request |= {"weighted": WEIGHTS.name in settings, "clustered": CLUSTERED_BY.name in settings}
    request |= {name: settings[name] for name, option in spec.takes.items() if option.reads}
    if more := getattr(analyses.sections(method), "request", None):
        request |= more(settings)
    return {name: value for name, value in request.items() if value is not None}


def _in_place(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks that are not gathered elsewhere."""
    return (block for block in blocks if not isinstance(block, Note | Data | Reference))


def _points_to_check(flags: list[Flag]) -> Iterator[Block]:
    yield Heading("Points to check")
    yield from map(Note, flags) if flags else [Text(_QUIET)]


def _software(libraries: Iterable[str], seed: int) -> Text:
    used = listing(f"{name} {version(name)}" for name in (*_LIBRARIES, *libraries))
    return Text(
        f"The analysis was run in Python {platform.python_version()} with {used}; "
        f"the random seed was {seed}."
    )


def _references(blocks: Iterable[Block]) -> Iterator[Block]:
    if cited := {block.text for block in blocks if isinstance(block, Reference)}:
        yield Heading("References")
        yield from map(Text, sorted(cited, key=str.casefold))


def _files(tables: Iterable[str], command_line: str) -> Iterator[Block]:
    yield Heading("Files")
    yield Text(
        f"The folder `tables` holds the results at full precision: {listing(tables, '`{}.csv`')}. "
        "The folder `figures` holds each figure at print quality. This command repeats it all:"
    )
    yield Code(command_line)
