"""What is fragile in a factor analysis."""

from collections.abc import Iterator

from manyvars.messages import Flag, Part, Setting
from manyvars.methods import reliability
from manyvars.methods._factors import flags, indices
from manyvars.methods._factors.likelihood import FLOOR, Optimum
from manyvars.methods._factors.rotation import rotation_flags
from manyvars.methods._shared.wording import some
from manyvars.methods.efa.model import FactorModel
from manyvars.methods.polychoric import MOST_ANSWERS, Polychoric
from manyvars.methods.reliability import SALIENT

_LOW_KMO = 0.5
_MOST_NAMED = 12
_ODD_ONES = 0.2  # a share of the columns


def of_model(model: FactorModel, optimum: Optimum) -> Iterator[Flag]:
    """Flag an improper or doubtful solution, thin data and ill-defined factors."""
    fewer: list[Part] = [" Look for a column that nearly repeats or sums others."]
    if model.factors > 1:
        fewer = [" Compare a solution with ", Setting("factors", model.factors - 1), "."]
    if heywood := some(model.heywood):
        text = (
            f"Heywood case: the uniqueness of {heywood} fell to the least allowed, {FLOOR}, as if "
            "measured without error. This points to "
            f"{'too many factors, ' * (model.factors > 1)}too few rows or a factor that rests on "
            "one or two variables."
        )
        yield Flag("heywood", text, *fewer, columns=model.heywood)
    if not optimum.converged:
        yield Flag("unconverged", "The search for the best fit did not converge.", *fewer)
    yield from rotation_flags(model.rotation, model.loadings, model.factor_correlations)
    if optimum.restarted:
        yield Flag(
            "several_optima",
            "The likelihood has more than one peak. The best of several starts is reported; "
            "a program that makes one start, as R does by default, may report a worse fit.",
        )
    yield from flags.of_degrees(model.test.df)
    yield from flags.of_size(model.n, len(model.loadings))
    if not model.ordinal and (coarse := flags.coarse(model.sample)):
        yield flags.of_coarse(coarse, *_cure_coarse(model, len(coarse)))
    if not model.smoothed:
        yield from _adequacy(model)
    if model.interpretable:
        yield from _structure(model)
        yield from _stated(model)


def of_choice(model: FactorModel) -> Iterator[Flag]:
    """Flag a number of factors that parallel analysis chose without conviction."""
    by_mean, by_percentile = model.parallel.by_mean, model.parallel.by_percentile
    if by_mean == 0:
        yield Flag(
            "no_structure",
            "Parallel analysis finds no more structure than in random data. One factor was "
            "fitted all the same, and may be noise.",
        )
    elif by_mean > model.factors:
        yield Flag(
            "factors_capped",
            f"Parallel analysis suggests {by_mean} factors, but these variables can identify "
            f"only {model.factors}.",
        )
    elif by_percentile < by_mean:
        yield Flag(
            "borderline",
            f"The number of factors is borderline: parallel analysis keeps {by_mean} by the mean "
            f"rule and {by_percentile} by the 95th percentile.",
        )


def of_polychoric(estimate: Polychoric) -> Iterator[Flag]:
    """Flag the repairs that polychoric correlations needed."""
    if pairs := [f"'{a}' with '{b}'" for a, b in estimate.corrected]:
        yield Flag(
            "empty_cells",
            f"Some combinations of answers never occur ({some(pairs, '{}')}), which would make "
            "the polychoric correlation 1 or -1. Those empty cells were given half a count.",
            columns=dict.fromkeys(name for pair in estimate.corrected for name in pair),
        )
    if estimate.smoothed:
        yield Flag(
            "smoothed",
            "The polychoric correlations contradict one another (the matrix is not positive "
            f"definite), so they were smoothed, by at most {estimate.smoothed:.2g}. KMO, the "
            "chi-square tests, the TLI and the RMSEA mean nothing after that: do not report them. "
            "Merge rare answers, or compare with Pearson correlations.",
        )


def _cure_coarse(model: FactorModel, coarse: int) -> list[Part]:
    """Suggest polychoric correlations, unless the coarse columns are odd ones out, such as sex."""
    p = len(model.loadings)
    if coarse < _ODD_ONES * p or len(flags.coarse(model.sample, MOST_ANSWERS + 1)) < p:
        return ["If they are not items, choose the others with ", Setting("columns"), "."]
    instead: list[Part] = [" in place of ", Setting("impute", True)] * bool(model.sample.estimate)
    return ["Compare the result of ", Setting("ordinal", True), *instead, "."]


def _adequacy(model: FactorModel) -> Iterator[Flag]:
    if model.sphericity.p_value > indices.LEVEL:
        text = "By Bartlett's test the correlations could all be chance: there may be no factors."
        yield Flag("uncorrelated", text)
    low = model.item_kmo.index[model.item_kmo < _LOW_KMO]
    if model.kmo < _LOW_KMO:
        text = f"KMO is {model.kmo:.2f}, under {_LOW_KMO}: these data are ill suited to factoring."
        yield Flag("low_kmo", text)
    elif len(low):
        text = f"KMO is under {_LOW_KMO} for {some(low)}. Consider leaving out such variables."
        yield Flag("low_kmo", text, columns=low)
    if model.test.p_value < indices.LEVEL and indices.grade(model.rmsea) == "poor":
        # Each further factor costs as many degrees of freedom as there are variables less factors.
        room = model.test.df >= len(model.loadings) - model.factors
        more = Setting("factors", model.factors + 1)
        yield Flag(
            "poor_fit",
            f"The factors fit poorly: the RMSEA is {model.rmsea:.3f}, over the conventional "
            f"{indices.FAIR_RMSEA}. Some variables may be linked in ways of their own",
            *([", or more factors may be needed: compare ", more, "."] if room else ["."]),
            " Polychoric correlations tend to inflate the RMSEA, so weigh the residuals too."
            * model.ordinal,
        )
    elif model.test.p_value < indices.LEVEL and indices.grade(model.complete_rmsea) == "poor":
        yield Flag(
            "poor_fit",
            f"The RMSEA is only {model.rmsea:.3f}, but missing values hide misfit. Complete rows "
            f"would give about {model.complete_rmsea:.3f}, over the conventional "
            f"{indices.FAIR_RMSEA}.",
        )


def _structure(model: FactorModel) -> Iterator[Flag]:
    scales = reliability.scales(model.loadings)
    if len(weak := scales.index[scales["factor"].isna()]):
        text = (
            f"No loading reaches {SALIENT} for {some(weak)}. Such variables mark no factor. If "
            "they do not belong with the rest, choose the others with "
        )
        yield Flag("no_loading", text, Setting("columns"), ".", columns=weak)
    # A variable that also loads elsewhere may be keyed rightly for its own scale, as may a stated
    # item, so neither is said to need reversing.
    single = (model.loadings.abs() >= SALIENT).sum(axis=1) == 1
    stated = scales.index.isin([item for items in model.scales.values() for item in items])
    if len(opposed := scales.index[single & ~stated & (scales["loading"] < 0)]):
        yield Flag(
            "negative_loading",
            f"The main loading is negative for {some(opposed)}. Alpha and omega count such "
            "variables as reversed. If their wording agrees, use ",
            Setting("reverse", list(opposed))
            if len(opposed) <= _MOST_NAMED
            else Setting("reverse"),
            " before you add up a scale, or reverse their factor's other variables instead. If you "
            "had reversed one of them already, undo that.",
            columns=opposed,
        )
    if thin := some(model.reliability.index[model.reliability["items"] < 3], "{}"):
        text = f"Fewer than three variables load mainly on {thin}: too few to define a factor well."
        yield Flag("thin_factor", text)
    yield from flags.of_close_factors(model.factor_correlations)


def _stated(model: FactorModel) -> Iterator[Flag]:
    if not model.scales:
        return
    items, wanted = model.agreement, len(model.scales)
    # Columns outside the scales may well have factors of their own.
    covered = items["variable"].nunique() == len(model.loadings)
    if not model.chosen and (wanted > model.factors or (covered and wanted < model.factors)):
        text = (
            f"Parallel analysis set the number of factors at {model.factors}, and you stated "
            f"{wanted} {'scale' if wanted == 1 else 'scales'}. Compare the solution with "
        )
        yield Flag("scales_and_factors", text, Setting("factors", wanted), ".")
    for factor, scales in model.merged_scales.items():
        text = f"The scales {some(scales)} fall on one factor, {factor}."
        yield Flag("scales_merged", f"{text} This solution does not tell them apart.")
    strays = items[items["found"].notna() & (items["found"] != items["factor"])]
    if len(strays):
        yield Flag(
            "items_astray",
            "Some items load more on another factor than on that of their stated scale: "
            f"{some(strays['variable'].unique())}. The scales are still scored as you stated them.",
            columns=strays["variable"].unique(),
        )
