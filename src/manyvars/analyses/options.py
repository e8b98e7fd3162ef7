"""The options that several methods take, and how any option's value is checked."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Any, Literal

from manyvars.errors import UserError, suggestion
from manyvars.messages import Setting

Kind = Literal["text", "number", "switch", "columns", "list", "repeated", "file", "files"]


@dataclass(frozen=True)
class Option:
    """One option. It has the same name on the command line, as a keyword and in a settings cell.

    Attributes
    ----------
    name : str
        As a keyword.
    kind : str
        What `check` gives, if a value was given:

        - "text", a str; "number", an int; "switch", a bool;
        - "list", a list of str, typed as `A,B`;
        - "columns", the same, or one str left whole, as only the file can tell a list from a name
          with a comma in it;
        - "repeated", a list of str, one for each use of the option; or a dict, from Python;
        - "file", a path or a DataFrame; "files", a list of those.
    help : str
        A phrase for the help, the settings cell and the manual.
    shown : str, optional
        What stands for the value in the help, such as "COL".
    default : object
        The value if none is given.
    allowed : tuple of str, or range
        The choices of a text, or the range of a number.
    required : bool
        Whether it must be given, `unless` the option of that name is.
    excludes : str, optional
        An option that the method refuses beside this one, and that a report must then not advise.
    reads : bool
        Whether it is a keyword of `reading.read`.
    """

    name: str
    kind: Kind
    help: str
    _: KW_ONLY
    shown: str = ""
    default: Any = None
    allowed: tuple[str, ...] | range | None = None
    required: bool = False
    unless: str = ""
    excludes: str = ""
    reads: bool = False

    @property
    def flag(self) -> str:
        """As it is typed in a terminal. A switch turns its default round."""
        return Setting(self.name, not self.default if self.kind == "switch" else ...).worded(
            "command"
        )

    @property
    def placeholder(self) -> str:
        """What stands for its value in the help."""
        usual = {"number": "N", "columns": "A,B", "list": "A,B", "file": "FILE", "switch": ""}
        return self.shown or usual.get(self.kind, "NAME")

    @property
    def repeats(self) -> bool:
        """Whether each of several values is given with an option of its own."""
        return self.kind in ("repeated", "files")

    @property
    def comment(self) -> str:
        """The help and any choices, for a settings cell."""
        if isinstance(self.allowed, tuple):
            return f"{self.help}; one of: {', '.join(self.allowed)}"
        return f"{self.help}; or a list of such" if self.repeats else self.help

    @property
    def meaning(self) -> str:
        """The help with any choices and default, for the command."""
        text = f"do not {self.help}" if self.default is True else self.help
        if isinstance(self.allowed, tuple):
            text += f": {', '.join(self.allowed)}"
        if self.kind != "switch" and self.default is not None:
            text += f" (default: {self.default})"
        return f"{text}; repeatable" if self.repeats else text

    def check(self, value: Any) -> Any:
        """Convert a value from any interface, or refuse it."""
        if value is None or (isinstance(value, list | tuple | dict) and not value):
            return self.default
        match self.kind:
            case "switch":
                return value if isinstance(value, bool) else self._refuse("True or False", value)
            case "number":
                return self._number(value)
            case "text":
                return self._text(value)
            case "file":
                return self._file(value)
            case "files":
                several = isinstance(value, list | tuple)
                return [self._file(one) for one in (value if several else [value])]
            case "repeated" if isinstance(value, Mapping):
                return {str(key): _texts(one) for key, one in value.items()}
            case "columns" if isinstance(value, str):
                return value
            case "list" if isinstance(value, str):
                return [word.strip() for word in value.split(",")]
        return _texts(value) if _is_collection(value) else [str(value)]

    def _number(self, value: Any) -> int:
        allowed = self.allowed if isinstance(self.allowed, range) else COUNT
        if not (str(value).isdecimal() and int(value) in allowed):
            self._refuse(f"a whole number from {allowed[0]} to {allowed[-1]:,}", value)
        return int(value)

    def _text(self, value: Any) -> str:
        if _is_collection(value):
            self._refuse("one value", value)
        if not self.allowed:
            return str(value)
        if str(value).lower() not in self.allowed:
            choices = ", ".join(map(str, self.allowed))
            raise UserError(
                Setting(self.name),
                f" cannot be '{value}'.{suggestion(str(value), self.allowed)} "
                f"Choose one of: {choices}.",
                code="bad_value",
            )
        return str(value).lower()

    def _file(self, value: Any) -> Any:
        if not (isinstance(value, str | PathLike) or hasattr(value, "columns")):
            self._refuse("a file's name or a DataFrame", value)
        return value

    def _refuse(self, wanted: str, value: Any) -> Any:
        given = f"a {type(value).__name__}" if _is_collection(value) else repr(value)
        raise UserError(Setting(self.name), f" must be {wanted}, not {given}.", code="bad_value")


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _texts(value: Any) -> Any:
    return [str(item) for item in value] if _is_collection(value) else str(value)


def _reading(name: str, kind: Kind, shown: str, help: str, **more: Any) -> Option:
    return Option(name, kind, help, shown=shown, reads=True, **more)


COUNT = range(1, 1001)

# fmt: off
COMMON = (
    _reading("columns", "columns", "A,B", "names, or ranges FIRST:LAST (default: all that suit)"),
    _reading("id", "text", "COL", "the column that names the rows"),
    _reading("missing", "repeated", "CODE", "a code for a missing value, or COL=CODE"),
    _reading("categorical", "columns", "A,B", "columns whose numbers stand for categories"),
    _reading("order", "repeated", "A<B<C", "worded answers in order, to score as 1, 2, 3"),
    _reading("reverse", "columns", "A,B", "items whose scale is to be turned round"),
    _reading("log", "columns", "A,B", "columns to replace by their natural logarithms"),
    _reading("scale", "repeated", "NAME=ITEMS", "a scale: the mean of these items"),
    _reading("where", "text", "TEST", "the rows to keep, as in age >= 18 and site != 'B'"),
    _reading("drop_rows", "columns", "A,B", "rows to leave out, by id or number, or none"),
    _reading("join", "files", "FILE", "add this file's columns, matched by id or row number"),
    _reading("counts", "text", "COL", "the column that counts each row's cases, or none"),
    _reading("sheet", "text", "NAME", "the sheet of an Excel file"),
    _reading("header_row", "number", "N", "the row of names, or 0 for none", allowed=range(1001)),
    _reading("separator", "text", "CHAR", "the separator (or tab, or space), if guessed wrongly"),
    _reading("decimal", "text", "MARK", "the decimal mark", allowed=("point", "comma")),
    _reading("encoding", "text", "NAME", "the text encoding, if guessed wrongly"),
)
SEED = Option("seed", "number", "the seed of the random numbers", default=1, allowed=range(2**32))

RESPONSE = _reading(
    "response", "text", "COL", "the column to explain or predict", required=True, unless="formula"
)
EVENT = _reading("event", "text", "VALUE", "the outcome whose odds are modelled")
REFERENCE = _reading("reference", "repeated", "COL=LEVEL", "the category to compare others with")
IMPUTE = _reading("impute", "switch", "", "use the incomplete rows too", default=False)
WEIGHTS = _reading("weights", "text", "COL", "the column of sampling weights")
CLUSTERED_BY = _reading("clustered_by", "text", "COL", "the column of rows' groups, or none")
SUPPLEMENTARY = _reading(
    "supplementary", "columns", "A,B", "columns that describe the result without shaping it"
)
SAMPLE_SIZE = _reading(
    "sample_size", "number", "N", "the rows behind a correlation matrix", allowed=range(3, 10**9)
)
FORMULA = Option(
    "formula", "repeated", "a model as in R; several nested ones are compared", shown="MODEL"
)
PREDICT = Option("predict", "file", "new rows to predict or score")
STANDARDISE = Option("standardise", "switch", "give each column an SD of 1", default=True)
METRIC = Option(
    "metric", "text", "the distance", default="euclidean", allowed=("euclidean", "manhattan")
)
# fmt: on
