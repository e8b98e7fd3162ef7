"""Chained equations: each incomplete column is imputed from the others, in turn.

scikit-learn's `IterativeImputer` has no matching and no categories, and statsmodels' `MICEData`
takes text for numbers and refits a formula at each step. Here a step updates cross-products.
"""

from collections.abc import Hashable
from functools import reduce

import numpy as np
import pandas as pd

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods._shared.checks import require_numbers
from manyvars.methods._shared.columns import categories, is_number
from manyvars.methods.imputation import matching
from manyvars.methods.imputation.categories import donors as drawn_donors

MOST_TERMS = 200
MOST_CELLS = 50_000_000  # rows times terms times imputations
MOST_WORK = 1_000_000_000  # those cells, times the regressions in one iteration


class Chain:
    """The table as one matrix: a constant, each column's terms, and the products' terms."""

    def __init__(self, data: pd.DataFrame, products: list[tuple], m: int) -> None:
        coded = {name: _coded(column) for name, column in data.items()}
        # An order that the values set, so that the result does not depend on the file's.
        self.order = np.lexsort([values for values, _ in coded.values()])
        widths = {(name,): width for name, (_, width) in coded.items()}
        widths |= {names: int(np.prod([widths[n,] for n in names])) for names in products}
        edges = np.cumsum([1, *widths.values()])
        self.terms = {names: slice(*edges[k : k + 2]) for k, names in enumerate(widths)}
        self.values = {name: values[self.order] for name, (values, _) in coded.items()}
        self.numbers = {name for name, column in data.items() if is_number(column)}
        self.gaps = {
            name: (np.flatnonzero(missing), np.flatnonzero(~missing))
            for name, values in self.values.items()
            if (missing := np.isnan(values)).any()
        }
        _require_size(len(data), edges[-1], sum(widths[name,] for name in self.gaps), m)
        self.redrawn = [name for name in self.gaps if name not in self.numbers]
        self.predictors = {}
        for name, (_, observed) in self.gaps.items():
            others = [terms for names, terms in self.terms.items() if name not in names]
            self.predictors[name] = np.r_[0, *others]
            self._require_donors(name, len(observed), "values")
        self.matrix = np.ones((len(data), edges[-1]), order="F")
        for name, values in self.values.items():
            self.matrix[:, self.terms[name,]] = self._terms(name, np.nan_to_num(values))
        self._multiply(self.matrix, None)

    def run(self, iterations: int, random: np.random.Generator) -> tuple[dict, np.ndarray]:
        """One imputation: each missing cell's donor, and the trace of the columns' means."""
        for name, (missing, observed) in self.gaps.items():
            self._fill(name, self.matrix[missing], random.choice(observed, len(missing)))
        products = self.matrix.T @ self.matrix
        donors, trace = {}, np.empty((iterations, len(self.gaps)))
        for iteration in range(iterations):
            for j, (name, (missing, _)) in enumerate(self.gaps.items()):
                rows = self.matrix.T.take(missing, axis=1).T
                products -= rows.T @ rows
                donors[name] = self._donors(name, rows, products, random)
                self._fill(name, rows, donors[name])
                products += rows.T @ rows
                trace[iteration, j] = rows[:, self.terms[name,].start].sum() / len(rows)
        for name in self.redrawn:
            (missing, observed), terms = self.gaps[name], self.matrix[:, self.predictors[name]]
            places = drawn_donors(
                terms[observed], self.values[name][observed], terms[missing], random
            )
            donors[name] = observed[places]
            self._fill(name, self.matrix[missing], donors[name])
        return donors, trace

    def in_given_order(self, name: Hashable, donors: list[np.ndarray]) -> np.ndarray:
        """Donors as positions in the given table, for its missing cells from top to bottom."""
        return self.order[np.array(donors)][:, np.argsort(self.order[self.gaps[name][0]])]

    def _donors(
        self, name: Hashable, rows: np.ndarray, products: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """A donor for each of `rows`, given the cross-products of the rows that have a value."""
        step = matching.Step(self.matrix, self.terms[name,], self.predictors[name], random)
        return step.donors(self.gaps[name][1], rows, products)

    def _require_donors(self, name: Hashable, count: int, what: str) -> None:
        if count < len(self.predictors[name]) + matching.DONORS:
            raise UserError(
                f"Column '{name}' has only {count:,} {what}, too few to impute the rest from. "
                "Leave it out.",
                code="too_few_donors",
                columns=[name],
            )

    def _fill(self, name: Hashable, rows: np.ndarray, donors: np.ndarray) -> None:
        rows[:, self.terms[name,]] = self._terms(name, self.values[name][donors])
        self._multiply(rows, name)
        for names, terms in self.terms.items():
            if name in names:
                self.matrix[self.gaps[name][0], terms] = rows[:, terms]

    def _terms(self, name: Hashable, values: np.ndarray) -> np.ndarray:
        terms = self.terms[name,]
        if name in self.numbers:
            return values[:, None]
        return values[:, None] == np.arange(terms.stop - terms.start)

    def _multiply(self, rows: np.ndarray, changed: Hashable | None) -> None:
        for names, terms in self.terms.items():
            if len(names) > 1 and (changed is None or changed in names):
                factors = [rows[:, self.terms[name,]] for name in names]
                product = reduce(lambda a, b: np.einsum("i...,ij->i...j", a, b), factors)
                rows[:, terms] = product.reshape(len(rows), -1)


def _coded(column: pd.Series) -> tuple[np.ndarray, int]:
    """Standardised numbers, or levels numbered from the commonest; and how many terms they need."""
    seen = column.notna().to_numpy()
    values, observed = np.full(len(column), np.nan), column[seen]
    if observed.nunique() < 2:
        raise UserError(
            f"Column '{column.name}' has fewer than two different values. Leave it out.",
            columns=[column.name],
        )
    if is_number(column):
        require_numbers(observed.to_frame())
        values[seen] = (observed - observed.mean()) / observed.std()
        return values, 1
    codes = categories(observed).cat.codes.to_numpy()
    values[seen] = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
    return values, int(codes.max())


def _require_size(rows: int, terms: int, regressions: int, m: int) -> None:
    cells = rows * int(terms) * m
    if terms > MOST_TERMS or cells > MOST_CELLS or cells * regressions > MOST_WORK:
        raise UserError(
            f"{m} imputations of {rows:,} rows by {terms:,} terms, {regressions:,} of them "
            f"incomplete, are past the limit: {MOST_TERMS} terms, {MOST_CELLS:,} cells in all "
            f"imputations, and {MOST_WORK:,} for cells times incomplete terms. Use fewer columns "
            "or categories, or a lower ",
            Setting("imputations"),
            ".",
            code="too_large",
        )
