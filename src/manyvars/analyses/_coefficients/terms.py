"""A model's terms in a reader's words. Labels are plain text, and phrases are Markdown."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from manyvars.analyses.wording import listing, literal
from manyvars.methods.design import INTERCEPT, Design, Part, Variable, level_text, quoted

MOST_REFERENCES = 12


@dataclass(frozen=True)
class Terms:
    """The wording of a `design`, fitted to these complete `rows`, with each column's `label`."""

    design: Design
    rows: pd.DataFrame
    label: Callable[[Hashable], str]

    def name(self, variable: Variable) -> str:
        """A variable, with its columns' labels in place of their names."""
        if variable.keeps_levels:
            return self.label(variable.columns[0])
        if variable.function not in (None, "I"):
            opening = f"({quoted(variable.columns[0])}"
            return variable.name.replace(opening, f"({self.label(variable.columns[0])}", 1)
        if variable.divisor:
            return f"{self.label(variable.columns[0])} / {variable.divisor:,g}"
        if variable.name == f"I({quoted(variable.columns[0])}^2)":
            return f"{self.label(variable.columns[0])}²"
        return variable.name[2:-1] if variable.name.startswith("I(") else variable.name

    def term(self, variables: tuple[Variable, ...]) -> str:
        """A term of the formula."""
        return " × ".join(map(self.name, variables))

    @property
    def response(self) -> str:
        """The left side of the formula."""
        return self.name(self.design.formula.left)

    @property
    def logged(self) -> bool:
        """Whether the response is a logarithm, so that each effect is a ratio."""
        return self.design.is_logarithm(self.design.formula.left)

    @property
    def typical(self) -> str:
        """What a linear model predicts, once any transformation of the response is undone."""
        if not self.design.has_own_units:
            return f"mean of {self.response}"
        kind = "geometric mean" if self.logged else "typical value"
        return f"{kind} of {self.recorded(self.design.formula.left)}"

    def recorded(self, variable: Variable) -> str:
        """The label of a variable's column, as it was before any transformation."""
        name = variable.columns[0]
        return self.design.logged.get(name) or self.label(name)

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each coefficient's label: "sex = M" where R and the CSV files have "sexM"."""
        labels: dict[str, str] = {}
        plain = {self._part(p[0]) for p in self.design.parts if len(p) == 1 and p[0].level is None}
        seen: set[str] = set()
        for name, parts in zip(self.design.names, self.design.parts, strict=True):
            label = " × ".join(map(self._part, parts)) or INTERCEPT
            composed = len(parts) != 1 or parts[0].level is not None
            while label in seen or (parts and composed and label in plain):
                label += "'"  # a column may itself be called "sex = M"
            seen.add(labels.setdefault(name, label))
        return labels

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rename a table's coefficients for a reader."""
        return table.rename(index=self.labels).rename_axis("Term")

    def slopes(self, table: pd.DataFrame) -> pd.DataFrame:
        """The same, without the intercept."""
        return self.labelled(table.iloc[self.design.slopes])

    def step(self, name: str) -> tuple[float, str] | None:
        """The comparison that a coefficient makes, and what to multiply it by for that.

        A product, or one of several terms in the same column, makes none by itself.
        """
        parts = self.design.parts[self.design.names.get_loc(name)]
        if len(parts) != 1 or not self.stands_alone(parts[0]):
            return None
        if (variable := parts[0].variable,) in self._without_reference:
            return None
        size, subject = 1.0, literal(self.name(variable))
        column = literal(self.label(variable.columns[0]))
        if parts[0].level is not None:
            level = _quoted_level(parts[0].level)
            phrase = f"for {subject} {level} compared with {self._reference(variable)}"
        elif self.is_indicator(variable):
            phrase = f"for {subject} 1 compared with 0"
        elif self.design.is_logarithm(variable):
            size = np.log(2)
            if variable.tree is not None:  # the formula's own, to any base
                two = pd.DataFrame({variable.columns[0]: [2.0]})
                size = np.asarray(variable.evaluate(two, {})).item()
            phrase = f"for each doubling of {literal(self.recorded(variable))}"
        elif variable.name == f"scale({quoted(variable.columns[0])})":
            phrase = f"for each extra standard deviation of {column}"
        elif variable.divisor:
            phrase = f"for each extra {variable.divisor:,g} units of {column}"
        else:
            phrase = f"for each extra unit of {subject}"
        return size, phrase + self._condition(variable)

    def stands_alone(self, part: Part) -> bool:
        """Whether it can change while the model's other variables do not."""
        return not part.degree and self.design.formula.reused.isdisjoint(part.variable.columns)

    def is_indicator(self, variable: Variable) -> bool:
        """Whether it is a numeric column of 0s and 1s."""
        return self.design.is_indicator(variable, self.rows)

    def far_from_zero(self) -> list[str]:
        """The numbers in interactions whose values do not reach zero."""
        crossed = dict.fromkeys(v for term in self.design.interactions for v in term)
        numbers = [v for v in crossed if v not in self.design.counts]
        values = {v: np.asarray(v.evaluate(self.rows, self.design.state), float) for v in numbers}
        return [self.name(v) for v, each in values.items() if each.min() > 0 or each.max() < 0]

    def references(self, verb: str = "are") -> str:
        """Name each category's reference level, if there are any."""
        parts = [
            f"{self._reference(variable)} for {literal(self.name(variable))}"
            for variable in self.design.counts
            if (variable,) not in self._without_reference
        ]
        if len(parts) > MOST_REFERENCES:
            return f"Categories {verb} compared with the first of their column."
        return f"Categories {verb} compared with {listing(parts)}." if parts else ""

    @cached_property
    def _without_reference(self) -> list[tuple[Variable, ...]]:
        """Without an intercept, the first category has a coefficient for each of its levels."""
        counts, positions = self.design.counts, self.design.positions
        return [(v,) for v in counts if len(positions.get((v,), [])) == len(counts[v])]

    def _reference(self, variable: Variable) -> str:
        return _quoted_level(self.design.counts[variable].index[0])

    def _condition(self, variable: Variable) -> str:
        """A main effect inside an interaction holds where its partners are at their baseline."""
        terms = [term for term in self.design.interactions if variable in term]
        partners = dict.fromkeys(other for term in terms for other in term if other != variable)
        parts = [
            f"{literal(self.name(other))} is "
            + (self._reference(other) if other in self.design.counts else "0")
            for other in partners
        ]
        return f" when {listing(parts)}" if parts else ""

    def _part(self, part: Part) -> str:
        if part.degree:
            return f"{self.name(part.variable)}, degree {part.degree}"
        suffix = "" if part.level is None else f" = {level_text(part.level)}"
        return self.name(part.variable) + suffix


def _quoted_level(level: object) -> str:
    return f"“{literal(level_text(level))}”"
