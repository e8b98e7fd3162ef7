"""Sentences and tables that the reports on components and on factors share."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from manyvars import reading
from manyvars.analyses._factors import sources
from manyvars.analyses.wording import count, names
from manyvars.documents import Block, Table, Text
from manyvars.messages import Setting
from manyvars.methods._factors.sample import Sample
from manyvars.methods.parallel import Parallel

ROTATIONS = {
    "none": "without rotation",
    "varimax": "with varimax rotation (Kaiser-normalised)",
    "promax": "with promax rotation (power 4, from Kaiser-normalised varimax)",
    "oblimin": "with direct oblimin rotation (not normalised)",
}
MOST_IN_DIAGRAM = 8  # factors in a path diagram
_ACROSS = 7  # columns of numbers that fit across a page
_FEW_VALUES = 0.5  # the share of its values below which a row's scores are doubted


def labels(columns: pd.Index | pd.Series | list, table: reading.Table, most: int = 12) -> str:
    """List columns in a sentence, by their labels."""
    return names(map(table.label, columns), most)


def span(values: pd.Series | np.ndarray) -> str:
    """Write "from 0.12 to 0.50", or the one value."""
    low, high = f"{values.min():z.2f}", f"{values.max():z.2f}"
    return low if low == high else f"from {low} to {high}"


def correlated(things: str, phi: pd.DataFrame) -> str:
    """Write "The factors correlated from 0.12 to 0.50", as a sentence."""
    return f"The {things} correlated {span(phi.to_numpy()[np.triu_indices(len(phi), 1)])}."


def draws(noise: Parallel) -> str:
    """What parallel analysis compared the data with."""
    return f"{noise.draws:,} {'shuffles of each column' if noise.shuffled else 'random samples'}"


def parallel_sources(noise: Parallel) -> list[Block]:
    """The works that `cited` names."""
    return [sources.HORN, sources.BUJA] if noise.shuffled else [sources.HORN]


def cited(noise: Parallel) -> str:
    """Name parallel analysis, with its sources."""
    shuffling = "; Buja & Eyuboglu, 1992" if noise.shuffled else ""
    return f"parallel analysis with {draws(noise)} (Horn, 1965{shuffling})"


def naming(kept: pd.Index) -> Iterator[Text]:
    """How to put one's own names on the results, unless that has been done."""
    if kept[0] in ("F1", "PC1", "RC1"):
        yield Text(
            "To use your own names in every table and file, list them in ", Setting("names"), "."
        )


def wide_tables(
    values: pd.DataFrame, last: pd.Series, bold: pd.DataFrame, caption: str, form: int | str = 2
) -> Iterator[Table]:
    """A table of loadings and one further column, in as many parts as its width needs."""
    for start in range(0, values.shape[1], _ACROSS):
        part = values.columns[start : start + _ACROSS]
        yield Table(
            pd.concat([values[part], last], axis=1),
            caption + (f" This part starts at {names(part[:1])}." if start else ""),
            dict.fromkeys(part, 2) | {last.name: form},
            bold=pd.concat([bold[part], last.isna()], axis=1),
            rows=300,
        )


def correlation_table(phi: pd.DataFrame, thing: str) -> Table:
    """The correlations among factors or components."""
    first = f", with the first {_ACROSS + 1}" if len(phi) > _ACROSS + 1 else ""
    shown = phi.iloc[:, : _ACROSS + 1].rename_axis(thing.capitalize())
    return Table(shown, f"Correlations of the {thing}s{first}.", 2)


def scores_use(sample: Sample, file: str) -> Text:
    """How the scores feed another analysis, and how far those of incomplete rows can be trusted."""
    doubt = ""
    if sample.rows is not None and sample.incomplete:
        thin = int((sample.rows.notna().mean(axis=1) < _FEW_VALUES).sum())
        doubt = (
            " Incomplete rows are scored too, with each missing value taken at what the rest of "
            "its row predicts, which draws their scores a little towards the mean."
        )
        if thin:
            doubt += f" Distrust those of the {count(thin, 'row')} with under half of the values."
    use = f"To use the scores in another analysis of these rows, give `tables/{file}.csv` to its "
    return Text(use, Setting("join"), ".", doubt)
