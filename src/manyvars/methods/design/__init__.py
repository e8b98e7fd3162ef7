"""Design matrices for every method: R's formulas, term names and coding of categories.

A formula is parsed, and never run as Python. `parse` or `additive` gives a `Formula`; `learn` fixes
its coding on some rows, as a `Design`; and the design codes those rows or any new ones.
"""

from manyvars.methods.design.basis import Basis, gram, orthogonalise
from manyvars.methods.design.formula import Formula, Term, additive, columns_of, mentioned, parse
from manyvars.methods.design.matrix import INTERCEPT, Design, Part, learn, level_text
from manyvars.methods.design.tokens import quoted
from manyvars.methods.design.variables import Variable

__all__ = [
    "INTERCEPT",
    "Basis",
    "Design",
    "Formula",
    "Part",
    "Term",
    "Variable",
    "additive",
    "columns_of",
    "gram",
    "learn",
    "level_text",
    "mentioned",
    "orthogonalise",
    "parse",
    "quoted",
]
