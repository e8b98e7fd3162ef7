"""The report on a confirmatory factor analysis."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from manyvars import plots, reading
from manyvars.analyses._factors import incomplete, matrix, sources, wording
from manyvars.analyses._factors.wording import labels
from manyvars.analyses.cfa import sentences
from manyvars.analyses.cfa.misfit import misfit
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, listing, names, number
from manyvars.documents import Block, Figure, Heading, Table, Text
from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods import cfa
from manyvars.methods._factors.indices import FAIR_CFI, FAIR_RMSEA, GOOD_CFI, LEVEL
from manyvars.methods._shared.wording import some
from manyvars.methods.cfa import Confirmatory
from manyvars.methods.cfa.measures import GOOD_RMSEA, GOOD_SRMR
from manyvars.methods.reliability import ACCEPTABLE, SALIENT

_HALF = 0.5  # of its items' variance, which a factor is often asked to explain
_HEADERS = {"error": "*SE*", "conf_low": "95% from", "conf_high": "to", "p_value": "*p*"}
_FORMATS: dict = {"error": 3, "conf_low": 2, "conf_high": 2, "p_value": "p"}
_ADJUSTED = {  # by whether any value is missing
    False: ("by its scaling factor (Brosseau-Liard & Savalei, 2014)", sources.BROSSEAU_LIARD),
    True: ("for missing values and nonnormality (Zhang & Savalei, 2023)", sources.ZHANG),
}


def fit(table: reading.Table, settings: Settings) -> Confirmatory:
    """Fit the stated scales to the rows, or to their matrix."""
    stated = {item for items in table.scales.values() for item in items}
    if settings["columns"] and (spare := [name for name in table.x if name not in stated]):
        raise UserError(
            Setting("columns"),
            f" names {some(spare)}, which no scale has. Leave that option out: this method "
            "analyses the items in ",
            Setting("scale"),
            ".",
            code="options_clash",
            columns=spare,
        )
    given = settings["correlate"] or []
    typed = [f"{a},{b}" for a, b in given.items()] if isinstance(given, Mapping) else given
    chosen: dict = {"scales": table.scales, "correlate": [_pair_of(text, stated) for text in typed]}
    if n := matrix.sample_size(table, settings):
        return cfa.fit_correlations(table.x, n, **chosen)
    return cfa.fit(table.x, impute=settings["impute"], **chosen)


def goodness(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """The test of the model, and the size of its misfit."""
    yield Heading("Does the model fit?")
    yield Text(f"""
        The model says that each item reflects only the factors whose scales name it, and that
        nothing else links the items{", but for the pairs that you freed" * bool(_freed(model))}.
        {sentences.normality(model)} {sentences.fit(model)}
    """)
    yield Text(sentences.advice(model))
    if not model.indices.test.df:
        return
    kinds = {"Ordinary": model.indices, "Robust": model.robust}
    shown = pd.DataFrame({kind: _column(own, model.srmr) for kind, own in kinds.items() if own})
    cfi, rmsea = (f"from {GOOD_CFI}", f"from {FAIR_CFI:.2f}"), (GOOD_RMSEA, FAIR_RMSEA)
    limits = {"CFI": cfi, "TLI": cfi, "RMSEA": [f"up to {limit}" for limit in rmsea]}
    limits["SRMR"] = (f"up to {GOOD_SRMR}", "")
    shown = shown.join(pd.DataFrame(limits, ["Good", "Acceptable"]).T).fillna("")
    scaled = f" The robust χ² is divided by {model.robust.scaling:.3f}." if model.robust else ""
    yield Table(
        shown.rename_axis("Measure"),
        "The fit. The CFI and TLI give the share of the misfit of uncorrelated items that the "
        "model removes. The RMSEA is the misfit per degree of freedom, and the SRMR the typical "
        f"residual correlation.{scaled}",
    )


def loadings(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """How well each item measures its factor, and how the factors correlate."""
    own = model.standardised
    errors = "robust standard errors" if model.needs_robust else "standard errors"
    yield Heading("The loadings")
    yield Text(f"""
        A standardised loading is an item's slope on its factor; for an item in one scale, that is
        their correlation. {sentences.estimates(model, table)} A factor's sign is arbitrary: each
        points the way that makes its loadings sum above zero.
    """)
    shown = _with_intervals(own, "loading", model).assign(
        Uniqueness=model.uniquenesses[own["variable"]].to_numpy()
    )
    rows = pd.MultiIndex.from_arrays([own["factor"], own["variable"].map(table.label)])
    yield Table(
        shown.set_axis(rows.rename(["Factor", "Item"])),
        f"Standardised loadings, with {errors}. The uniqueness is the share of an item's variance "
        "that the factors leave unexplained.",
        _FORMATS | {"loading": 2, "Uniqueness": 2},
        _HEADERS | {"loading": "Loading"},
        rows=len(shown),
    )
    if len(model.scales) <= wording.MOST_IN_DIAGRAM:
        drawn = model.loadings.rename(table.label)
        yield Figure(
            "path-diagram",
            "The model, with its standardised loadings and factor correlations. Unique parts are "
            "not drawn." + " A dashed arrow is an item's second loading." * (len(own) > len(drawn)),
            f"Arrows from {count(len(model.scales), 'factor')} to {len(drawn)} items.",
            lambda: plots.path_diagram(drawn, model.factor_correlations, cut=0, sort=False),
        )
    for kind, what in {"correlation": "factors", "unique_covariance": "unique parts"}.items():
        if len(pairs := model.estimates(kind)):
            rows = pd.MultiIndex.from_frame(pairs[["first", "second"]].map(table.label))
            yield Table(
                _with_intervals(pairs, "estimate", model).set_axis(rows.rename(["Of", "With"])),
                f"Correlations of the {what}, with {errors}.",
                _FORMATS | {"estimate": 2},
                _HEADERS | {"estimate": "*r*"},
                rows=len(pairs),
            )


def scores(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """The reliability that the model implies, and the factor scores."""
    yield Heading("Reliability and scores")
    if not model.proper:
        yield Text("The solution is improper, so its reliabilities and scores should not be used.")
        return
    found = model.reliability
    low = found.index[found["omega"].round(2) < ACCEPTABLE]
    level = (
        f"under {ACCEPTABLE} for {names(low)}" if len(low) else f"{ACCEPTABLE} or more throughout"
    )
    shared = (model.factor_correlations**2).mask(np.eye(len(found), dtype=bool)).max()
    extracted = found["variance_extracted"].round(2)
    short = found.index[(extracted < _HALF) | (extracted < shared.round(2))]
    yield Text(f"""
        Here ω comes from the whole model, and is for the sum of the items in their own units, so
        it can differ from the ω of each scale taken alone. It is {level}.
        The average variance extracted (AVE) is the mean of the squared loadings. Referees often ask
        that it reach {_HALF}, and the factor's squared correlation with any other.
        {f"It falls short for {names(short)}." if len(short) else "It does so throughout."}
    """)
    yield Table(
        found.assign(shared=shared).dropna(axis=1).rename_axis("Factor"),
        "The reliability of each factor's items, with any that load negatively reversed.",
        {"items": 0, "omega": 2, "variance_extracted": 2, "shared": 2},
        {"items": "Items", "omega": "ω", "variance_extracted": "AVE", "shared": "Largest *r*²"},
    )
    if model.sample.rows is not None:
        yield Text("""
            `scores.csv` gives each row's regression factor scores, which are shrunk towards the
            mean: use them as predictors. `bartlett_scores.csv` gives scores that are not shrunk:
            use those to compare groups, or as a response.
        """)
        yield wording.scores_use(model.sample, "scores")


def complete_rows(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """The same analysis without the incomplete rows."""
    return incomplete.section(model, _summary, table)


SECTIONS = (goodness, loadings, misfit, scores, complete_rows)


def methods(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """What was done."""
    freed = listing((f"those of {labels(pair, table)}" for pair in _freed(model)), empty="")
    factors = "correlated factors, one for each scale, with variances"
    text = f"""
        We fitted a confirmatory factor model (Jöreskog, 1969) to {len(model.loadings)} items by
        maximum likelihood. It had
        {factors if len(model.scales) > 1 else "one factor, with variance"}
        fixed at 1. Unique parts were uncorrelated{f", except {freed}" if freed else ""}.
    """
    if model.preferred is model.robust:
        adjusted, source = _ADJUSTED[model.sample.incomplete]
        text += f"""
        We used sandwich standard errors, the scaled test of Yuan and Bentler (2000), and indices
        adjusted {adjusted}.
        """
        yield from (sources.YUAN, source)
    elif model.needs_robust:
        text += "We used sandwich standard errors."
    if model.indices.test.df:
        text += f"""
        We took a CFI from {GOOD_CFI}, an RMSEA up to {GOOD_RMSEA} and an SRMR up to {GOOD_SRMR} as
        good (Hu & Bentler, 1999), and a CFI from {FAIR_CFI:.2f} and an RMSEA up to {FAIR_RMSEA} as
        acceptable.
        """
        yield sources.HU
    yield Text(" ".join(text.split()))
    yield sources.JORESKOG
    yield from incomplete.method(model.sample)


def results(model: Confirmatory, table: reading.Table) -> Iterator[Block]:
    """What was found."""
    yield Text(f"""
        {sentences.normality(model)} {sentences.fit(model)} {sentences.estimates(model, table)}
        {sentences.consistency(model)} {incomplete.verdict(model, _summary, table)}
    """)


def _pair_of(text: str, items: set[str]) -> list[str]:
    """Split "A,B" at the comma that leaves an item on each side, since a name may hold one."""
    cuts = [[text[:i].strip(), text[i + 1 :].strip()] for i, mark in enumerate(text) if mark == ","]
    return next((pair for pair in cuts if items.issuperset(pair)), [text])


def _freed(model: Confirmatory) -> list[list]:
    return model.estimates("unique_covariance")[["first", "second"]].to_numpy().tolist()


def _column(indices: cfa.Indices, srmr: float) -> dict[str, str]:
    return {
        "χ²": number(indices.test.chi_square, ".2f"),
        "Degrees of freedom": str(indices.test.df),
        "p": number(indices.test.p_value, "p"),
        "CFI": number(indices.cfi, 3),
        "TLI": number(indices.tli, 3),
        "RMSEA": number(indices.rmsea, 3),
        "Its 90% interval": f"{indices.rmsea_low:.3f} to {indices.rmsea_high:.3f}",
        "SRMR": number(srmr, 3),
    }


def _with_intervals(estimates: pd.DataFrame, value: str, model: Confirmatory) -> pd.DataFrame:
    error = estimates["robust_std_error" if model.needs_robust else "std_error"]
    return estimates.assign(error=error)[[value, *_FORMATS]]


def _summary(model: Confirmatory) -> incomplete.Summary:
    """What is compared between all the rows and the complete ones."""
    fit, solution = model.preferred, "proper" if model.proper else "improper"
    verdicts: dict = {"the kind of solution": solution}
    if not fit.test.df:
        return incomplete.Summary(model.loadings, SALIENT, {}, verdicts)
    verdicts["the verdict of the test"] = "rejected" if fit.test.p_value < LEVEL else "passed"
    numbers = _column(fit, model.srmr)
    return incomplete.Summary(model.loadings, SALIENT, numbers, verdicts, model.grades)
