"""R's formulas. formulaic expands the operators, and sees only stand-ins for the variables."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from manyvars.errors import UserError, suggestion
from manyvars.methods.design import tokens as lexer
from manyvars.methods.design.tokens import DOT, TILDE, Token
from manyvars.methods.design.variables import Variable, from_tokens

MOST_PRODUCTS = 20_000  # that expanding a formula may form, before repeats are merged
_OPERATORS = {"+", "-", "*", "/", ":", "^", "(", ")", "%in%"}
_PLUS = Token("symbol", "+")
_BARS = Token("symbol", "|"), Token("symbol", "||")

Term = tuple[Variable, ...]  # one variable, or the several of an interaction


@dataclass(frozen=True)
class Formula:
    """A parsed formula.

    Attributes
    ----------
    response : Variable or None
        The left side.
    terms : tuple of tuple of Variable
        The right side, in R's order: main effects, then pairs, and so on.
    intercept : bool
        False after `- 1` or `+ 0`.
    text : str
        The formula as R would print it.
    typed : bool
        Whether it came from `parse`, and not from `additive`.
    """

    response: Variable | None
    terms: tuple[Term, ...]
    intercept: bool
    text: str
    typed: bool = True

    @property
    def left(self) -> Variable:
        """The response of a formula that is known to have one."""
        assert self.response is not None
        return self.response

    @property
    def variables(self) -> list[Variable]:
        """The distinct variables of the right side."""
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def columns(self) -> list[Hashable]:
        """The distinct columns that the right side reads."""
        return columns_of(self.variables)

    @cached_property
    def reused(self) -> set[Hashable]:
        """The columns that several variables read, as in `x + I(x^2)`."""
        uses = Counter(name for variable in self.variables for name in variable.columns)
        return {name for name, count in uses.items() if count > 1}


def additive(columns: Iterable[Hashable], response: Hashable | None = None) -> Formula:
    """The formula with each column as a main effect. Its terms keep the names as they are."""
    columns = list(columns)
    left = None if response is None else Variable(str(response), (response,))
    text = " + ".join(map(lexer.quoted, columns)) or "1"
    text = f"{'' if left is None else lexer.quoted(response)} ~ {text}".strip()
    terms = tuple((Variable(str(name), (name,)),) for name in columns)
    return Formula(left, terms, True, text, typed=False)


def parse(text: str, columns: Iterable[Hashable]) -> Formula:
    """Read a formula such as `log(y) ~ a * b + I(x^2)`, or a right side alone.

    Parameters
    ----------
    text : str
        The formula, in R's notation.
    columns : iterable
        The table's columns. Any other name is refused, and a dot stands for all but the response's.

    Returns
    -------
    Formula
    """
    known = list(columns)
    response, right = _sides(text)
    taken = response.columns if response else ()
    rest = [Variable(lexer.quoted(name), (name,)) for name in known if name not in taken]
    variables: dict[Variable, str] = {}

    def stand_in(variable: Variable) -> str:
        return variables.setdefault(variable, f"v{len(variables)}")

    skeleton = []
    for item in right:
        if isinstance(item, Variable):
            skeleton.append(stand_in(item))
        elif item == DOT:
            skeleton.append(_sum([stand_in(variable) for variable in rest] or ["1"]))
        else:
            skeleton.append(item.text)
    present = set(known)
    for name in (*taken, *columns_of(variables)):
        if name not in present:
            raise UserError(
                f"The formula names '{name}', which is not a column.{suggestion(str(name), known)}",
                code="unknown_column",
                columns=[str(name)],
            )
    listed = list(variables)
    if listed and _is_sum(right):  # nothing to expand, which on a wide table is slow
        expanded = [[], *([k] for k in range(len(listed)))]
    else:
        expanded = sorted(_expand(" ".join(skeleton), text), key=len)
    terms = tuple(tuple(listed[k] for k in term) for term in expanded if term)
    if response and (response,) in terms:
        raise UserError(f"The formula has '{response.name}' on both sides. Take it off the right.")
    return Formula(response, terms, [] in expanded, lexer.spelt(lexer.tokenise(text)))


def mentioned(text: str) -> tuple[Variable | None, list[Variable], bool]:
    """What a formula asks of a table that is not yet read.

    Returns
    -------
    response : Variable or None
    variables : list of Variable
        Those written on the right side.
    dotted : bool
        Whether a dot asks for every other column too.
    """
    response, right = _sides(text)
    return response, list(dict.fromkeys(v for v in right if isinstance(v, Variable))), DOT in right


def columns_of(variables: Iterable[Variable]) -> list[Hashable]:
    """The distinct columns that these variables read."""
    return list(dict.fromkeys(name for variable in variables for name in variable.columns))


def _sides(text: str) -> tuple[Variable | None, list[Variable | Token]]:
    tokens = lexer.tokenise(text)
    cut = tokens.index(TILDE) if TILDE in tokens else -1
    left, right = _items(tokens[: max(cut, 0)]), _items(tokens[cut + 1 :])
    if not right:
        raise UserError(f"The formula '{text}' has no right side. Write it as y ~ a + b.")
    match left:
        case []:
            return None, right
        case [Variable() as response]:
            return response, right
    raise UserError(
        f"The left side of '{text}' must be one column, or one function of it such as log(y). "
        "Wrap arithmetic in I(), as in I(y / 1000)."
    )


def _items(tokens: Sequence[Token]) -> list[Variable | Token]:
    """One side as variables, and the operators between them."""
    items: list[Variable | Token] = []
    place = 0
    while place < len(tokens):
        token, end = tokens[place], place
        if token.kind in ("name", "function"):
            if items and isinstance(items[-1], Variable):
                raise UserError(
                    f"The formula has no operator between '{items[-1].name}' and '{token.text}'. "
                    "Put a name with spaces between backticks, as in `body mass`."
                )
            end = lexer.closing(tokens, place + 1) if token.kind == "function" else place
            items.append(from_tokens(tokens[place : end + 1]))
        elif token in _BARS:
            raise UserError(
                "A bar, as in (1 | group), states a random effect. The method that fits those is "
                "'mixed', and each goes between brackets.",
                code="random_effect",
            )
        elif token.kind == "number" or (
            token.kind == "symbol" and token.text in {*_OPERATORS, "."}
        ):
            items.append(token)
        else:
            raise UserError(
                f"'{token.text}' has no meaning at that place in a formula. Wrap arithmetic and "
                "comparisons in I(), and put a column's name between backticks, not quotes."
            )
        place = end + 1
    for before, sign, after in zip(items, items[1:], items[2:], strict=False):
        if isinstance(before, Variable) and sign == Token("symbol", "^"):
            power = after.name if isinstance(after, Variable) else after.text
            raise UserError(
                f"In a formula, {before.name}^{power} is not a power: R would silently fit "
                f"{before.name} alone. Write I({before.name}^{power})."
            )
    return items


def _is_sum(items: list[Variable | Token]) -> bool:
    """Whether these are variables or dots with a plus between each two."""
    added = all(isinstance(item, Variable) or item == DOT for item in items[::2])
    return added and len(items) % 2 == 1 and all(item == _PLUS for item in items[1::2])


def _sum(names: list[str]) -> str:
    """A sum bracketed by halves, since formulaic copies all the terms so far at each plus."""
    half = len(names) // 2
    return f"({_sum(names[:half])} + {_sum(names[half:])})" if half else names[0]


def _expand(skeleton: str, text: str) -> list[list[int]]:
    """Each term as the numbers of its variables. The intercept has none."""
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    parser = DefaultFormulaParser()
    try:
        if _products(parser.get_ast(skeleton)) > MOST_PRODUCTS:
            raise OverflowError
        terms = [[factor.expr for factor in term.factors] for term in parser.get_terms(skeleton)]
        return [[] if term == ["1"] else sorted(_number(name) for name in term) for term in terms]
    except (OverflowError, RecursionError):
        raise UserError(
            f"The formula expands to more than {MOST_PRODUCTS:,} products. Name the interactions "
            "that you need."
        ) from None
    except (FormulaicError, ValueError, TypeError, SyntaxError, StopIteration) as error:
        raise UserError(
            f"The formula '{text}' cannot be read. Check its brackets and operators, and wrap "
            "arithmetic in I(), as in I(x / 10)."
        ) from error


def _number(stand_in: str) -> int:
    if not stand_in.startswith("v"):
        raise ValueError("a number among the variables")
    return int(stand_in[1:])


def _products(node: Any) -> float:
    """At most how many terms a part of formulaic's tree will form."""
    total = 0.0
    while hasattr(node, "args") and node.operator.symbol in "+-":  # a long sum is a deep tree
        total += sum(map(_products, node.args[1:]))
        node = node.args[0]
    if not hasattr(node, "args"):
        return total + 1
    left, right = node.args
    if node.operator.symbol == "^":
        return total + max(_products(left), 2) ** float(getattr(right, "token", ""))
    return total + (_products(left) + 1) * (_products(right) + 1) - 1
