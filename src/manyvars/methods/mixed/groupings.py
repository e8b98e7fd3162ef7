"""The random part of a model: which group each row is in, and what varies between groups."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from manyvars.errors import UserError
from manyvars.methods import design
from manyvars.methods._shared.columns import categories
from manyvars.methods.mixed.equations import Effects
from manyvars.methods.mixed.notation import RandomTerm

MOST_PARAMETERS = 120  # variances and correlations
_SAME = 1e-9  # a relative difference that is rounding error


@dataclass(frozen=True)
class Grouping:
    """One way of grouping the rows, with all the random terms that use it.

    Attributes
    ----------
    terms : list of RandomTerm
    designs : list of Design
        The coding of each term's effects. Effects of different terms are uncorrelated.
    levels : MultiIndex
        The groups, as text.
    whitening : ndarray
        The fit sees the effects' columns times this, so that neither units nor origins matter.
    fitted : Effects
        The rows that the model was fitted to.
    """

    terms: list[RandomTerm]
    designs: list[design.Design]
    levels: pd.MultiIndex
    whitening: np.ndarray
    fitted: Effects

    @property
    def columns(self) -> tuple[Hashable, ...]:
        return self.terms[0].columns

    @property
    def name(self) -> str:
        return ":".join(map(str, self.columns))

    @property
    def names(self) -> list[str]:
        """Those of the effects."""
        return [name for coding in self.designs for name in coding.names]

    @property
    def labels(self) -> pd.Index:
        """Those of the groups."""
        return pd.Index([":".join(level) for level in self.levels], name=self.name)

    @property
    def sizes(self) -> np.ndarray:
        """The rows in each group."""
        return np.bincount(self.fitted.codes)

    def lies_within(self, other: "Grouping") -> bool:
        """Whether each of these groups is wholly inside one of the other's."""
        return not self.varies(other.fitted.codes)

    def varies(self, values: np.ndarray) -> bool:
        """Whether a column differs between the rows of any one group."""
        one = np.empty(self.fitted.groups)
        one[self.fitted.codes] = values
        return bool(np.abs(values - one[self.fitted.codes]).max() > _SAME * np.ptp(values))

    def effects(self, rows: pd.DataFrame) -> Effects:
        """Code new rows. A group that is missing or unseen gets the code −1."""
        keys = [rows[name].astype(object).map(design.level_text) for name in self.columns]
        codes = self.levels.get_indexer(pd.MultiIndex.from_arrays(keys))
        values = np.hstack([coding.matrix(rows) for coding in self.designs]) @ self.whitening
        return Effects(codes, self.fitted.groups, values, self.fitted.free)


def learn(
    terms: Sequence[RandomTerm], rows: pd.DataFrame, fixed: design.Basis, reference: Mapping
) -> list[Grouping]:
    """Gather the terms by grouping, most groups first, and refuse what cannot be estimated."""
    gathered: dict[frozenset, list[RandomTerm]] = {}
    for term in terms:
        gathered.setdefault(frozenset(term.columns), []).append(term)
    groupings = [_grouping(own, rows, reference) for own in gathered.values()]
    parameters = sum(int(grouping.fitted.free.sum()) for grouping in groupings)
    if parameters > MOST_PARAMETERS:
        raise UserError(
            f"The random terms have {parameters:,} variances and correlations, and the limit is "
            f"{MOST_PARAMETERS}. Use fewer random slopes, or || to leave out their correlations.",
            code="too_many_effects",
        )
    for grouping in groupings:
        _require_replicates(grouping, len(rows))
        _require_unexplained(grouping, fixed)
    for a, b in combinations(groupings, 2):
        if set(a.names) & set(b.names) and a.lies_within(b) and b.lies_within(a):
            raise UserError(
                f"'{a.name}' and '{b.name}' divide the rows into the same groups, so their "
                "variances cannot be told apart. Keep one.",
                code="same_groups",
                columns=[*a.columns, *b.columns],
            )
    return sorted(groupings, key=lambda grouping: -grouping.fitted.groups)


def coding(formula: design.Formula, rows: pd.DataFrame, reference: Mapping) -> design.Basis:
    """Code one part of the model, with those reference levels that concern it."""
    own = {name: level for name, level in reference.items() if name in formula.columns}
    return design.orthogonalise(design.learn(formula, rows, reference=own), rows)


def _grouping(terms: list[RandomTerm], rows: pd.DataFrame, reference: Mapping) -> Grouping:
    columns = terms[0].columns
    design.parse(design.additive(columns).text, rows.columns)  # refuses an unknown name
    coded = [categories(rows[name]).array for name in columns]
    codes = np.zeros(len(rows), np.intp)
    for column in coded:
        codes = pd.factorize(codes * len(column.categories) + column.codes, sort=True)[0]
    example = np.empty(codes.max() + 1, np.intp)
    example[codes] = np.arange(len(rows))
    texts = [list(map(design.level_text, column[example].tolist())) for column in coded]

    bases = [coding(design.parse(f"~ {t.effects}", rows.columns), rows, reference) for t in terms]
    root = np.sqrt(len(rows))
    free = block_diag(*(np.tri(basis.q.shape[1]) for basis in bases)).astype(bool)
    grouping = Grouping(
        terms,
        [basis.design for basis in bases],
        pd.MultiIndex.from_arrays(texts),
        root * block_diag(*(basis.to_terms for basis in bases)),
        Effects(codes, len(example), root * np.hstack([basis.q for basis in bases]), free),
    )
    names = pd.Index(grouping.names)
    for name in names[names.duplicated()]:
        raise UserError(
            f"Two random terms give '{grouping.name}' the effect {name}. The term (x | group) "
            "includes an intercept: write (0 + x | group) for the slope alone.",
            code="repeated_effect",
            columns=columns,
        )
    return grouping


def _require_replicates(grouping: Grouping, rows: int) -> None:
    name, groups = grouping.name, grouping.fitted.groups
    most = max(len(coding.names) for coding in grouping.designs)
    if groups == 1:
        cause = f"'{name}' has only one group. Leave its random term out."
    elif groups == rows:
        cause = (
            f"Every group of '{name}' has a single row, so differences between groups cannot be "
            "told from noise. If repeated measures stand side by side, give each its own row. If "
            "the rows are independent, they suit regression."
        )
    elif groups * most >= rows:
        cause = (
            f"The {groups:,} groups of '{name}', with {most} random effects each, need more than "
            f"{groups * most:,} rows, and there are {rows:,}. Leave out a random slope."
        )
    else:
        return
    raise UserError(cause, code="too_few_replicates", columns=grouping.columns)


def _require_unexplained(grouping: Grouping, fixed: design.Basis) -> None:
    """Refuse an effect that the fixed terms already give each group by itself."""
    if grouping.fitted.groups > fixed.q.shape[1]:
        return
    k = len(grouping.names)
    explained = ((grouping.fitted.matrix().T @ fixed.q) ** 2).sum(axis=1).reshape(-1, k).sum(axis=0)
    if (explained > (1 - _SAME) * len(fixed.q)).any():
        raise UserError(
            f"The fixed terms already tell every group of '{grouping.name}' apart, so nothing is "
            "left for its random effect. Use the groups as a fixed or as a random term, not both.",
            code="fixed_and_random",
            columns=grouping.columns,
        )
