"""Linear and quadratic discriminant analysis, as R's MASS does them."""

from manyvars.methods.discriminant.library import SampleCovariance, coefficients
from manyvars.methods.discriminant.model import Discriminant, fit
from manyvars.methods.discriminant.normal import Rule, lda, most_probable, qda
from manyvars.methods.discriminant.validation import leave_one_out

__all__ = [
    "Discriminant",
    "Rule",
    "SampleCovariance",
    "coefficients",
    "fit",
    "lda",
    "leave_one_out",
    "most_probable",
    "qda",
]
