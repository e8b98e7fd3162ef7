"""A table with a row for each case: its rows filtered, its columns chosen and coded."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.reading import (
    categories,
    choice,
    clusters,
    codes,
    ordinal,
    remarks,
    rows,
    sampling,
    scales,
    suitability,
    totals,
)
from manyvars.reading.column import Column, as_matrix
from manyvars.reading.draft import Draft
from manyvars.reading.exports import redcap
from manyvars.reading.options import Options
from manyvars.reading.request import Request
from manyvars.reading.schema import NUMBERS, Coding, Schema
from manyvars.reading.spelling import as_text, quoted
from manyvars.reading.table import Table


def assemble(draft: Draft, asked: Request, options: Options) -> Table:
    """Make the table from the loaded columns."""
    rows_read = len(draft.rows)
    ends = _filter(draft, asked, options)
    sampling.require_counts(draft)
    weights = sampling.find_weights(draft, asked, options.weighted)
    units = clusters.find(draft, asked, options.clustered)
    taken = {draft.id, draft.counts, draft.weight, weights, units}
    names, left_out = choice.choose(draft, asked, taken, options.impute)
    if options.impute:
        empty = np.all([draft.columns[name].missing for name in names], axis=0)
        draft.exclude(empty, "no value in any column that is used")
    for name in asked.supplementary:
        _require_supplementary(draft, name, name in asked.categorical)

    used = [draft.columns[name] for name in names]
    shown = [draft.columns[n] for n in dict.fromkeys(names + asked.items + asked.supplementary)]
    categorical = {column.name for column in shown if _is_categorical(column, asked, options)}
    complete = np.ones(len(draft.rows), bool) if options.impute else choice.complete_rows(used)
    missing = choice.gaps(used)
    draft.flags += remarks.on_dropped(missing, int((~complete).sum()), len(complete))
    _remark(draft, asked, shown, categorical)

    turned = {column.name: scales.turned(column, ends.get(column.name)) for column in shown}
    _take_logs(turned, categorical, draft, asked)
    whole = complete.all()
    codings = {
        name: _categories(
            column if whole else column.take(complete), ends.get(name), draft, asked, options
        )
        if name in categorical
        else _numbers(column, ends.get(name), name in asked.log)
        for name, column in turned.items()
    }
    _require_used(asked, options, codings)
    schema = Schema(
        codings=codings,
        scales={} if options.items else asked.scales,
        missing=asked.missing,
        id=draft.id,
        response=asked.response,
        options=replace(options, join=()),
        decimal=_decimal(shown),
        lookups=draft.lookups,
    )
    everyone = rows.row_names(draft, complete)
    index = everyone[complete]
    _flag_summaries(draft, [c for c in used if c.name not in categorical], complete, index)

    def frame(chosen: Iterable[str], kept: np.ndarray = complete) -> pd.DataFrame:
        return schema.frame((turned[name] for name in chosen), everyone, kept)

    x = frame(name for name in names if name != asked.response)
    y = frame([asked.response]).iloc[:, 0] if asked.response else None
    labels = {column.name: column.label for column in shown if column.label}
    logged = {name: labels.get(name, name) for name in asked.log}
    sampled = {}
    if weights:
        sampled["weights"] = pd.Series(draft.columns[weights].values[complete], index, name=weights)
    if units:
        numbered = clusters.numbered(draft.columns[units].take(complete))
        sampled["clusters"] = pd.Series(numbered, index, name=units)
    return Table(
        x=x,
        y=y,
        **sampled,
        supplementary=frame(asked.supplementary),
        against=asked.against,
        scales=asked.scales,
        items=pd.DataFrame({n: turned[n].values for n in asked.items}, everyone, copy=False),
        scale_scores=pd.DataFrame({n: draft.columns[n].values for n in asked.scales}, everyone),
        dropped=_no_rows(x, y) if whole else frame(names, ~complete),
        schema=schema,
        event_known=_has_known_event(codings, asked, options),
        counted_by=draft.counts,
        files=draft.files,
        rows_read=rows_read,
        excluded=dict(draft.excluded),
        unmatched=draft.unmatched,
        missing=missing,
        left_out=left_out,
        labels=labels | {name: f"log({label})" for name, label in logged.items()},
        reversed=ends,
        logged=logged,
        notes=draft.notes,
        flags=draft.flags,
    )


def supplementary(draft: Draft, asked: Request, options: Options, index: pd.Index) -> pd.DataFrame:
    """The supplementary columns, coded, for a table whose other columns are a matrix."""
    if absent := [name for name in asked.supplementary if name not in draft.columns]:
        raise UserError(f"{quoted(absent)} cannot be supplementary: it lacks some of the rows.")
    codings = {}
    for name in asked.supplementary:
        _require_supplementary(draft, name, name in asked.categorical)
        worded = _is_categorical(column := draft.columns[name], asked, options)
        codings[name] = _categories(column, None, draft, asked, options) if worded else NUMBERS
    return Schema(codings=codings).frame((draft.columns[name] for name in codings), index)


def _filter(draft: Draft, asked: Request, options: Options) -> dict[str, scales.Ends]:
    """Leave out unwanted rows and add the scales. A row that is left out spoils no column."""
    rows.drop(draft, options.drop_rows)
    if draft.keys:
        redcap.join_forms(draft, asked.needed)
    on_scales = asked.where and any(name in asked.scales for name in asked.where.columns)
    if asked.where and not on_scales:
        scored = ordinal.for_comparing(draft, asked, asked.where.columns)
        rows.keep_where(draft, asked.where, scored)
    rows.set_aside(draft)
    ordinal.score(draft, asked)
    ends = scales.find_ends(draft, asked)
    scales.add_means(draft, asked, ends)
    if asked.where and on_scales:
        rows.keep_where(draft, asked.where, draft.columns)
    return ends


def _is_categorical(column: Column, asked: Request, options: Options) -> bool:
    if not column.is_numeric or column.name in asked.categorical:
        return True
    kind = asked.kinds.get(column.name)
    if column.name in asked.supplementary:
        kind = "categorical" if options.kind == "categorical" and column.has_few_values else "mixed"
    labelled = kind == "mixed" and not column.scores and column.is_labelled
    return kind == "categorical" or labelled


def _require_supplementary(draft: Draft, name: str, declared: bool) -> None:
    if not draft.columns[name].is_constant or draft.columns[name].gaps == len(draft.rows):
        suitability.require(draft.columns[name], "mixed", declared, draft.rows, alone=False)


def _remark(draft: Draft, asked: Request, shown: list[Column], categorical: set[str]) -> None:
    amounts = [column for column in shown if column.name not in categorical]
    quotable = [column for column in shown if column.name not in asked.groups]
    draft.flags += codes.on_unused(asked.missing, list(draft.columns.values()))
    draft.flags += codes.on_likely(codes.find(quotable, categorical))
    draft.flags += remarks.on_labelled(amounts) + remarks.on_na(shown)
    draft.flags += remarks.on_names([column for column in quotable if column.name != draft.id])
    draft.flags += remarks.on_thousands(amounts, draft.rows)
    named = {*asked.named, *asked.items, *asked.supplementary}
    draft.flags += remarks.on_roles([column for column in amounts if column.name not in named])
    draft.notes += (
        remarks.on_described(amounts)
        + ordinal.on_scores(shown)
        + remarks.on_spelling(shown, categorical)
    )


def _take_logs(
    columns: dict[str, Column], categorical: set[str], draft: Draft, asked: Request
) -> None:
    if unfit := [name for name in asked.log if name in categorical or name in asked.items]:
        raise UserError(
            Setting("log"),
            f" cannot take {quoted(unfit)}: it is not for categories or a scale's items.",
        )
    columns |= {name: scales.logged(columns[name], draft.rows) for name in asked.log}
    if asked.log:
        draft.notes.append(
            f"The values of {quoted(asked.log, 30)} were replaced by their natural logarithms."
        )


def _decimal(columns: list[Column]) -> str | None:
    """The decimal mark of the first column that has decimals."""
    return next((c.decimal for c in columns if c.is_numeric and not c.is_whole), None)


def _numbers(column: Column, ends: scales.Ends | None, log: bool) -> Coding:
    return Coding(column.scores, ends, log=log) if column.scores or ends or log else NUMBERS


def _categories(
    column: Column, ends: scales.Ends | None, draft: Draft, asked: Request, options: Options
) -> Coding:
    name = column.name
    labels = categories.levels(column, draft.flags, limited=name not in asked.groups)
    natural = levels = list(dict.fromkeys(labels.values()))
    if name in asked.references:
        first = categories.find_level(asked.references[name], column, labels, "reference")
        levels = [first, *(level for level in levels if level != first)]
    if name == asked.response and options.event is not None:
        event = categories.find_level(options.event, column, labels, "event")
        if name in asked.references and event == levels[0]:
            raise UserError(f"'{event}' cannot be both the event and the reference level.")
        levels = [*(level for level in levels if level != event), event]
    ordered = column.ordinal and levels == natural and column.is_labelled
    return Coding(column.scores, ends, labels, levels, ordered)


def _require_used(asked: Request, options: Options, codings: dict[str, Coding]) -> None:
    """Refuse the options that would otherwise have no effect."""
    if unused := [name for name in asked.references if name not in codings]:
        raise UserError(
            Setting("reference"), f" names {quoted(unused)}, which is not among the columns used."
        )
    if options.event is not None and not (asked.response and codings[asked.response].levels):
        raise UserError(Setting("event"), " needs a response with categories.")
    if options.sample_size is not None:
        raise UserError(
            Setting("sample_size"),
            " is for a matrix of correlations, but these data have a row for each case.",
        )


def _has_known_event(codings: dict[str, Coding], asked: Request, options: Options) -> bool:
    if not asked.response or options.event is not None or asked.response in asked.references:
        return True
    coding = codings[asked.response]
    levels, coded = coding.levels or [], list(map(as_text, coding.labels)) == ["0", "1"]
    return len(levels) != 2 or coded or categories.has_known_event(levels)


def _flag_summaries(draft: Draft, amounts: list[Column], kept: np.ndarray, index: pd.Index) -> None:
    """Flag rows whose numbers sum up others, though no label says so."""
    if not amounts or draft.counts:
        return
    complete = [c for c in amounts[: totals.MOST_COLUMNS] if not (c.gaps and c.missing[kept].any())]
    numbers = as_matrix(complete, slice(None) if kept.all() else kept, len(index))
    for i, what in totals.unlabelled(numbers).items():
        row = draft.rows[kept][i]
        draft.flags.append(totals.flag(row, index[i], f"equals the {what} of other rows"))


def _no_rows(x: pd.DataFrame, y: pd.Series | None) -> pd.DataFrame:
    return x.iloc[:0] if y is None else pd.concat([y.iloc[:0], x.iloc[:0]], axis=1)
