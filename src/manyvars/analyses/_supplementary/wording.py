"""The words that the descriptions of dimensions and of clusters share."""

from collections.abc import Iterable, Iterator

from manyvars import reading
from manyvars.analyses.wording import listing, literal, names
from manyvars.documents import Block, Heading, Note, Text
from manyvars.messages import Flag
from manyvars.methods._shared.wording import some

MOST_TOLD = 8  # columns in a sentence


def opening(table: reading.Table, described: Iterable[object], result: str) -> Iterator[Block]:
    """Head the section, and account for missing values and for columns that cannot be described."""
    columns, described = table.supplementary, set(described)
    if idle := [name for name in columns if name not in described]:
        text = (
            f"Supplementary columns that do not vary in these rows describe nothing: {some(idle)}."
        )
        yield Note(Flag("supplementary_constant", text, columns=idle))
    if not described:
        return
    gaps = columns.drop(columns=idle).isna().sum()
    lacking = listing(f"{n:,} in {literal(table.label(name))}" for name, n in gaps.items() if n)
    yield Heading("Supplementary columns")
    yield Text(
        f"The {result} were found without {names(map(table.label, gaps.index))}, which can "
        "therefore help to interpret them.",
        f" Rows with no value ({lacking}) are left out of that column's description alone."
        if gaps.any()
        else "",
    )
