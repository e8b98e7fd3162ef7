"""lme4's notation: a formula with random terms such as (1 | school/class) or (day || person)."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods import design
from manyvars.methods.design.tokens import OPEN, TILDE, Token, closing, spelt, tokenise

_BAR, _DOUBLE_BAR, _PLUS, _MINUS, _SLASH = (Token("symbol", s) for s in ("|", "||", "+", "-", "/"))
_ONE = Token("number", "1")
_AFTER: list[list[Token]] = [[], [_PLUS], [_MINUS]]  # what may follow a random term


@dataclass(frozen=True)
class RandomTerm:
    """Effects that vary together from group to group."""

    effects: str  # the right side of a formula
    columns: tuple[Hashable, ...]  # each combination of their values is a group
    separated: bool = False  # whether || made it

    @property
    def text(self) -> str:
        return f"({self.effects} | {':'.join(map(design.quoted, self.columns))})"


@dataclass(frozen=True)
class Notation:
    """A formula taken apart."""

    text: str
    fixed: str  # an ordinary formula
    random: tuple[RandomTerm, ...]

    @property
    def groups(self) -> list[Hashable]:
        """The columns that mark groups."""
        return list(dict.fromkeys(name for term in self.random for name in term.columns))

    def adding(self, term: RandomTerm, slope: str) -> str:
        """The formula with a random slope in that term, and every `/` and `||` spelt out."""
        longer = replace(term, effects=f"{term.effects} + {slope}")
        return " + ".join([self.fixed, *((longer if t == term else t).text for t in self.random)])


def read(text: str) -> Notation:
    """Separate the random terms from the fixed ones, spelling out `/` and `||`."""
    tokens = tokenise(text)
    fixed: list[Token] = []
    random: list[RandomTerm] = []
    place = 0
    while place < len(tokens):
        end = closing(tokens, place) if tokens[place] == OPEN else place
        inside = tokens[place + 1 : end]
        bar = _bar(inside) if not fixed or fixed[-1].kind != "function" else None
        if bar is None:
            fixed += tokens[place : end + 1]
        elif fixed[-1:] in ([], [TILDE], [_PLUS]) and tokens[end + 1 : end + 2] in _AFTER:
            random += _terms(inside[:bar], inside[bar], inside[bar + 1 :])
            if fixed[-1:] == [_PLUS]:
                fixed.pop()
            else:
                fixed.append(_ONE)
        else:
            raise UserError(
                f"The random term ({spelt(inside)}) must be added to the others with a plus sign, "
                "as in y ~ x + (1 | group).",
                code="bad_formula",
            )
        place = end + 1
    if _bar(fixed) is not None:
        raise UserError(
            "Put each random term between brackets, as in y ~ x + (1 | group).", code="bad_formula"
        )
    return Notation(spelt(tokens), spelt(fixed), tuple(random))


def require_random(written: Sequence[Notation]) -> None:
    """Refuse formulas whose last has no random term."""
    if not (written and written[-1].random):
        raise UserError(
            "A mixed model needs a random term, as in ",
            Setting("formula", "y ~ x + (1 | group)"),
            ". Independent rows suit regression.",
            code="no_random_term",
        )


def _bar(tokens: Sequence[Token]) -> int | None:
    """The place of the first bar that is in no brackets."""
    place = 0
    while place < len(tokens):
        if tokens[place] in (_BAR, _DOUBLE_BAR):
            return place
        place = 1 + (closing(tokens, place) if tokens[place] == OPEN else place)
    return None


def _terms(left: list[Token], bar: Token, right: list[Token]) -> Iterator[RandomTerm]:
    if not (left and right) or _bar(right) is not None:
        raise UserError(
            f"({spelt([*left, bar, *right])}) is not a random term. Write the effects, one bar and "
            "the group, as in (1 | group) or (x | group).",
            code="bad_formula",
        )
    effects, groupings = _parsed(left), _parsed(right)
    if not groupings.terms or any(v.function not in (None, "factor") for v in groupings.variables):
        raise UserError(
            f"'{spelt(right)}' is not a grouping. After the bar, name the column of the groups; or "
            "a/b for groups b within a; or a:b for their combinations.",
            code="bad_formula",
        )
    if not (effects.intercept or effects.terms):
        raise UserError(f"({spelt([*left, bar, *right])}) has no effect in it.", code="bad_formula")
    parts = [spelt(left)]
    if bar == _DOUBLE_BAR:
        slopes = [f"0 + {':'.join(v.name for v in term)}" for term in effects.terms]
        parts = ["1"] * effects.intercept + slopes
    for grouping in groupings.terms:
        columns = tuple(name for variable in grouping for name in variable.columns)
        for part in parts:  # lme4 names the inner group first
            yield RandomTerm(
                part, columns[::-1] if _SLASH in right else columns, bar == _DOUBLE_BAR
            )


def _parsed(tokens: list[Token]) -> design.Formula:
    """Parse one side of a bar. Its names are checked later, against the table."""
    names = [token.text for token in tokens if token.kind == "name"]
    return design.parse(f"~ {spelt(tokens)}", names)
